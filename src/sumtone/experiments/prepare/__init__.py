"""Building a training corpus (Chawla et al., section 5). `build.prepare` is the way in."""

"""The editor: a network that chooses, from a phrasebook, the substitutions that fit a sentence."""

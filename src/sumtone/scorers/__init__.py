"""Text in, numbers out; used alike as reward, metric and re-ranker."""

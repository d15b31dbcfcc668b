"""GitHub's API as we use it: who we are, the calls we make, and the events we hear."""

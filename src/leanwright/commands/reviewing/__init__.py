"""The parts of a review, which the `review` command and the proving cycle share."""

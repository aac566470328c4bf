"""Turns a rough proof, from a model or an agent, into one that is fit for the gate."""

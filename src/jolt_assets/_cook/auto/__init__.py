"""Automatic colliders: the fewest and cheapest shapes that stay within a tolerance. `run.auto_collider` is the way in.

The model is cut until no piece's hull reaches too far into free space (`splitting`). Pieces are joined, or shared out
among their neighbours, where that holds too (`joining`). Each then becomes a primitive, or a hull of few points.
"""

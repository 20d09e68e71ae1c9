"""Positions: FEN, moves, rules and targets. The C headers serve Position and batch alike."""

"""A python-chess player whose evaluation likes knights that are few moves from giving check."""

import chess

from knightfast import core

VALUES = {chess.PAWN: 100, chess.KNIGHT: 300, chess.BISHOP: 320, chess.ROOK: 500, chess.QUEEN: 900}
MATE = 100_000


def strength(board: chess.Board, side: chess.Color) -> int:
    score = sum(value * len(board.pieces(kind, side)) for kind, value in VALUES.items())
    checks = core.expand(board.pieces_mask(chess.KING, not side))
    for knight in board.pieces(chess.KNIGHT, side):
        moves = core.mask_distance(1 << knight, checks, board.occupied)
        if moves >= 0:  # -1 is unreachable, not near
            score += 40 >> moves
    return score


def value(board: chess.Board, depth: int) -> int:
    """Return the worth of a position for the side to move."""
    if not any(board.legal_moves):
        return -MATE if board.is_check() else 0
    if depth == 0:
        return strength(board, board.turn) - strength(board, not board.turn)
    return max(value_of(board, move, depth) for move in board.legal_moves)


def value_of(board: chess.Board, move: chess.Move, depth: int) -> int:
    board.push(move)
    worth = -value(board, depth - 1)
    board.pop()
    return worth


def best_move(board: chess.Board) -> chess.Move:
    return max(sorted(board.legal_moves, key=str), key=lambda move: value_of(board, move, 2))


if __name__ == "__main__":
    game = chess.Board()
    for _ in range(4):
        game.push(best_move(game))
    print(chess.Board().variation_san(game.move_stack))

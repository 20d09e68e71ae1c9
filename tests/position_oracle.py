"""The rules of a position by python-chess and a plain search, and seeded games to try them on."""

import random
from functools import cache

import chess

import oracle


@cache
def games(count):
    """Games of random legal moves, every third one Chess960, as (first board, moves)."""
    generator = random.Random(960)
    played = []
    for number in range(count):
        first = chess.Board.from_chess960_pos(generator.randrange(960))
        board = first if number % 3 == 0 else chess.Board()
        first = board.copy()
        while board.ply() < 150 and (moves := list(board.legal_moves)):
            special = [
                move for move in moves if board.is_castling(move) or board.is_en_passant(move)
            ]
            board.push(generator.choice(special or moves))
        played.append((first, board.move_stack))
    return played


@cache
def boards():
    """Some thousands of positions from those games."""
    found = []
    for first, moves in games(45):
        board = first.copy()
        for move in moves:
            board.push(move)
            if board.ply() % 3 == 0:
                found.append(board.copy(stack=False))
    return found


def targets(board, side, target):
    if target == "check":
        kings = board.pieces(chess.KING, not side)
        return {square for king in kings for square in oracle.NEIGHBOURS[king]}
    if target != "outpost":
        return set(target)

    def rank(square):
        return square // 8 if side == chess.WHITE else 7 - square // 8

    own, enemy = board.pieces(chess.PAWN, side), board.pieces(chess.PAWN, not side)
    return {
        square
        for pawn in own
        for square in board.attacks(pawn)
        if rank(square) in (3, 4, 5)
        and not any(abs(x % 8 - square % 8) == 1 and rank(x) > rank(square) for x in enemy)
    }


def search(board, knight, avoid, capture, safe_end, legal):
    side = board.color_at(knight)
    lifted = board.copy(stack=False)
    lifted.remove_piece_at(knight)
    pieces = lifted.piece_map()
    kinds = {"occupied": (), "pawns": [chess.PAWN], "attacked": chess.PIECE_TYPES}[avoid]
    danger = {
        attacked
        for square, piece in pieces.items()
        if piece.color != side and piece.piece_type in kinds
        for attacked in lifted.attacks(square)
    }

    def may_end_on(square):
        piece = pieces.get(square)
        if piece and not (capture and piece.color != side and piece.piece_type != chess.KING):
            return False
        return not (safe_end and square in danger)

    def ends_the_check(square):
        after = lifted.copy(stack=False)
        after.set_piece_at(square, chess.Piece(chess.KNIGHT, side))
        return not after.is_attacked_by(not side, kings[0])

    kings = list(lifted.pieces(chess.KING, side))
    if legal and len(kings) == 1 and lifted.is_attacked_by(not side, kings[0]):
        landings = filter(ends_the_check, filter(may_end_on, oracle.NEIGHBOURS[knight]))
        return oracle.Search([knight], set(range(64)), set(landings))
    return oracle.Search([knight], danger | set(pieces), set(filter(may_end_on, range(64))))


class Answer:
    """Everything that can be asked about one position, side, target and set of rules."""

    def __init__(self, board, side, target, knight=None, **rules):
        knights = board.pieces(chess.KNIGHT, side) if knight is None else [knight]
        ends = targets(board, side, target)
        searches = [search(board, each, **rules) for each in knights]
        reaching = [each for each in searches if each.distance(ends) >= 0]
        least = min((each.distance(ends) for each in reaching), default=-1)
        best = [each for each in reaching if each.distance(ends) == least]

        self.code = -3 if not knights else -4 if not ends else least
        self.path = best[0].path(ends) if best else []
        self.paths = [path for each in best for path in each.paths(ends)]
        self.map = {}
        for each in searches:
            for square, moves in each.distances.items():
                self.map[square] = min(moves, self.map.get(square, moves))

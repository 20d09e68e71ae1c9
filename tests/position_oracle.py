"""The rules of a position by python-chess and a plain search, and seeded games to try them on."""

import random
from functools import cache

import chess

import oracle

WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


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


@cache
def crowded_boards():
    """Boards that no game reaches: batteries, pawns on any rank, several kings or none."""
    generator = random.Random(64)
    found = []
    for _ in range(600):
        board = chess.Board(None)
        board.turn = generator.choice(chess.COLORS)
        letters = generator.choice(["PPPNBRQ", "BRQQ", "PBBQ", "PNBRQK", "RRQK"])
        pieces = [*generator.choices(letters + letters.lower(), k=generator.randrange(4, 44))]
        pieces += generator.choice(["Kk", "Kk", "Kk", "K", "k", "", "KKkk"])
        pieces += generator.choice(["Nn", "Nn", "NNn", "Nnn", "N", ""])
        for square, letter in zip(generator.sample(range(64), len(pieces)), pieces, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        found.append(board)
    return found


def capture(board, side, square, prize, occupied):
    """What `side` wins or loses by capturing `prize` on a square; None if it cannot."""
    attackers = chess.SquareSet(board.attackers_mask(side, square, occupied) & occupied)
    if not attackers:
        return None
    kind, least = min((board.piece_type_at(each), each) for each in attackers)
    occupied &= ~chess.BB_SQUARES[least]
    if kind == chess.KING:
        return None if board.attackers_mask(not side, square, occupied) & occupied else prize
    return prize - winnings(board, not side, square, WORTH[kind], occupied)


def winnings(board, side, square, prize, occupied):
    """What `side` can win by capturing `prize` on a square, when either side may stop."""
    return max(0, capture(board, side, square, prize, occupied) or 0)


def wins_something(board, knight, square):
    """Whether the knight cannot be taken on a square, or is ahead there even if it is."""
    lifted, enemy = without(board, knight), not board.color_at(knight)
    reply = capture(lifted, enemy, square, WORTH[chess.KNIGHT], lifted.occupied)
    return reply is None or reply < WORTH.get(lifted.piece_type_at(square), 0)


def dangers(lifted, side, avoid):
    """The squares that `avoid` closes to a knight of `side`, which is off the board."""
    if avoid == "losing":
        return {
            square
            for square in range(64)
            if winnings(lifted, not side, square, WORTH[chess.KNIGHT], lifted.occupied)
            > WORTH.get(lifted.piece_type_at(square), 0)
        }
    kinds = {"occupied": (), "pawns": [chess.PAWN], "attacked": chess.PIECE_TYPES}[avoid]
    return {
        attacked
        for kind in kinds
        for square in lifted.pieces(kind, not side)
        for attacked in lifted.attacks(square)
    }


def without(board, square):
    lifted = board.copy(stack=False)
    lifted.remove_piece_at(square)
    return lifted


def is_in_check(board, side):
    kings = list(board.pieces(chess.KING, side))
    return len(kings) == 1 and board.is_attacked_by(not side, kings[0])


def targets(board, side, target):
    if target == "fork":
        prizes = {
            square
            for kind in (chess.KING, chess.QUEEN, chess.ROOK, chess.BISHOP)
            for square in board.pieces(kind, not side)
            if kind != chess.BISHOP or not board.is_attacked_by(not side, square)
        }
        return {each for each in range(64) if len(prizes & set(oracle.NEIGHBOURS[each])) >= 2}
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
    lifted = without(board, knight)
    pieces = lifted.piece_map()
    danger = dangers(lifted, side, avoid)

    def may_end_on(square):
        piece = pieces.get(square)
        if piece and not (capture and piece.color != side and piece.piece_type != chess.KING):
            return False
        return not (safe_end and square in danger)

    def ends_the_check(square):
        after = lifted.copy(stack=False)
        after.set_piece_at(square, chess.Piece(chess.KNIGHT, side))
        return not is_in_check(after, side)

    if legal and is_in_check(lifted, side):
        landings = filter(ends_the_check, filter(may_end_on, oracle.NEIGHBOURS[knight]))
        return oracle.Search([knight], set(range(64)), set(landings))
    return oracle.Search([knight], danger | set(pieces), set(filter(may_end_on, range(64))))


class Answer:
    """Everything that can be asked about one position, side, target and set of rules."""

    def __init__(self, board, side, target, knight=None, **rules):
        knights = board.pieces(chess.KNIGHT, side) if knight is None else [knight]
        squares = targets(board, side, target)
        must_win = target == "fork" and rules["avoid"] == "losing" and rules["safe_end"]

        def ends_of(start):
            if not must_win:
                return squares
            return {each for each in squares if each == start or wins_something(board, start, each)}

        searches = [search(board, each, **rules) for each in knights]
        tried = list(zip(searches, map(ends_of, knights), strict=True))
        reaching = [(each, ends) for each, ends in tried if each.distance(ends) >= 0]
        least = min((each.distance(ends) for each, ends in reaching), default=-1)
        best = [(each, ends) for each, ends in reaching if each.distance(ends) == least]

        self.code = -3 if not knights else -4 if not squares else least
        self.path = next((each.path(ends) for each, ends in best), [])
        self.paths = [path for each, ends in best for path in each.paths(ends)]
        self.map = {}
        for each in searches:
            for square, moves in each.distances.items():
                self.map[square] = min(moves, self.map.get(square, moves))


def report(board, target, **rules):
    """Each knight's square, colour, state, mobility, reach, and distance or code."""
    entries = []
    for knight in chess.SquareSet(board.knights):
        side = board.color_at(knight)
        is_pinned = is_in_check(without(board, knight), side)
        state = "in check" if is_in_check(board, side) else "pinned" if is_pinned else "free"
        answer = Answer(board, side, target or (), knight, **rules)
        moves = list(answer.map.values())
        entries.append((knight, side, state, moves.count(1), len(moves) - 1, answer.code))
    return entries

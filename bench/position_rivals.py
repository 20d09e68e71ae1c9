"""Questions about a position, as people would put them to the chess libraries; -1 is no route."""

from collections.abc import Callable, Iterator

import chess
import cozy_chess as cozy

FULL = (1 << 64) - 1
NOT_A, NOT_H = FULL ^ chess.BB_FILE_A, FULL ^ chess.BB_FILE_H
NOT_AB, NOT_GH = NOT_A ^ chess.BB_FILE_B, NOT_H ^ chess.BB_FILE_G


def _search(level: int, ends: int, unseen: int) -> int:
    moves = 0
    while level:
        if level & ends:
            return moves
        one = level << 1 & NOT_A | level >> 1 & NOT_H
        two = level << 2 & NOT_AB | level >> 2 & NOT_GH
        level = (one << 16 | one >> 16 | two << 8 | two >> 8) & unseen
        unseen ^= level
        moves += 1
    return -1


def by_chess(fen: str, target: int) -> int:
    """Position(fen).distance(target, avoid="attacked") with python-chess."""
    fields = fen.split(None, 2)
    board = chess.BaseBoard(fields[0])  # faster than Board, which also reads the other fields
    side = fields[1] == "w"
    own, enemy = board.occupied_co[side], board.occupied_co[not side]
    occupied, king = board.occupied, board.king(side)
    distances = []
    for knight in chess.scan_forward(board.knights & own):
        if knight == target:
            return 0
        board.occupied = occupied ^ 1 << knight
        attacked = 0
        for square in chess.scan_forward(enemy):
            attacked |= board.attacks_mask(square)
        end = 1 << target & ~(own | board.kings | attacked)
        unseen = FULL & ~(occupied | attacked) | end
        if king is not None and attacked >> king & 1:
            first, *others = board.attackers(not side, king)
            unseen = 0 if others else end & (chess.between(king, first) | 1 << first)
        distances.append(_search(1 << knight, end, unseen) if end else -1)
    return min((moves for moves in distances if moves >= 0), default=-1)


WORTH = {None: 0, **dict(zip(chess.PIECE_TYPES, [1, 3, 3, 5, 9, 100], strict=True))}


def _pawn_attacks(board: chess.BaseBoard, side: bool) -> int:
    pawns = board.pieces_mask(chess.PAWN, side)
    beside = pawns << 1 & NOT_A | pawns >> 1 & NOT_H
    return beside << 8 & FULL if side else beside >> 8


def _targets(board: chess.BaseBoard, side: bool, target: str) -> int:
    if target == "check":
        return chess.BB_KNIGHT_ATTACKS[board.king(not side)]
    if target == "outpost":
        watched = _pawn_attacks(board, not side)
        for shift in (8, 16):
            watched |= watched >> shift if side else watched << shift
        return _pawn_attacks(board, side) & ~watched & 0xFFFFFF << (24 if side else 16)
    once = twice = 0
    for prize in chess.scan_forward(board.occupied_co[not side] & ~(board.pawns | board.knights)):
        if not (board.bishops >> prize & 1 and board.is_attacked_by(not side, prize)):
            twice |= once & chess.BB_KNIGHT_ATTACKS[prize]
            once |= chess.BB_KNIGHT_ATTACKS[prize]
    return twice


def _gain(board: chess.BaseBoard, side: bool, square: int, prize: int, occupied: int) -> int:
    """What `side` nets by taking `prize` on a square with its least piece; -1 if it cannot."""
    attackers = board.attackers_mask(side, square, occupied) & occupied
    if not attackers:
        return -1
    kind, least = min((board.piece_type_at(each), each) for each in chess.scan_forward(attackers))
    return prize - max(0, _gain(board, not side, square, WORTH[kind], occupied ^ 1 << least))


def _levels(board: chess.BaseBoard, knight: int, is_safe: Callable[[int], bool]) -> Iterator[int]:
    """Yield where a knight can end after each move. Only the squares that it nears are judged."""
    side, level = bool(board.color_at(knight)), 1 << knight
    lifted, king = board.occupied ^ level, board.king(side)
    unseen = FULL & ~(board.occupied_co[side] | board.kings)
    if checkers := board.attackers_mask(not side, king, lifted):
        first = chess.lsb(checkers)
        unseen &= 0 if checkers != 1 << first else chess.between(king, first) | checkers
        unseen &= chess.BB_KNIGHT_ATTACKS[knight]
    while level:
        yield level
        level &= ~lifted
        one = level << 1 & NOT_A | level >> 1 & NOT_H
        two = level << 2 & NOT_AB | level >> 2 & NOT_GH
        near = (one << 16 | one >> 16 | two << 8 | two >> 8) & unseen
        unseen ^= near
        level = sum(1 << square for square in chess.scan_forward(near) if is_safe(square))


def _loss(board: chess.BaseBoard, knight: int, square: int) -> int:
    """What the knight's side is down once the knight has landed on a square and been taken."""
    enemy, lifted = not board.color_at(knight), board.occupied ^ 1 << knight
    taken = WORTH[board.piece_type_at(square)]
    return _gain(board, enemy, square, WORTH[chess.KNIGHT], lifted) - taken


def distance(board: chess.BaseBoard, side: bool, target: str, avoid: str) -> int:
    """Position.distance with python-chess: outposts round pawns, or forks round lost exchanges."""
    knights = board.pieces_mask(chess.KNIGHT, side)
    targets = knights and _targets(board, side, target)
    if knights & targets:
        return 0
    targets &= ~(board.occupied_co[side] | board.kings)
    if not targets:
        return -1
    by_pawn = _pawn_attacks(board, not side)

    def moves_of(knight: int) -> int:
        def is_safe(square: int) -> bool:
            if avoid == "pawns":
                return not by_pawn >> square & 1
            return _loss(board, knight, square) <= 0

        ends = targets
        if avoid == "losing":
            ends = sum(
                1 << end for end in chess.scan_forward(ends) if _loss(board, knight, end) < 0
            )
        levels = enumerate(_levels(board, knight, is_safe) if ends else ())
        return next((moves for moves, level in levels if level & ends), -1)

    found = map(moves_of, chess.scan_forward(knights))
    return min((moves for moves in found if moves >= 0), default=-1)


def report(board: chess.BaseBoard) -> list[tuple[int, int, int]]:
    """Each knight's mobility, reach and distance to a check, round lost exchanges."""

    def facts(knight: int) -> tuple[int, int, int]:
        checks = _targets(board, bool(board.color_at(knight)), "check")
        levels = list(_levels(board, knight, lambda square: _loss(board, knight, square) <= 0))
        moves = next((moves for moves, level in enumerate(levels) if level & checks), -1)
        return sum(levels[1:2]).bit_count(), sum(levels[1:]).bit_count(), moves

    return [facts(knight) for knight in chess.scan_forward(board.knights)]


_KNIGHT, _PAWN, _BISHOP = cozy.Piece.Knight, cozy.Piece.Pawn, cozy.Piece.Bishop
_ROOK, _QUEEN, _WHITE, _BLACK = (
    cozy.Piece.Rook,
    cozy.Piece.Queen,
    cozy.Color.White,
    cozy.Color.Black,
)


def by_cozy(fen: str, target: int) -> int:
    """The same as `by_chess`, with cozy-chess-py. It gives up as early as it can."""
    board = cozy.Board.from_fen(fen)
    side = board.side_to_move()
    knights = board.colored_pieces(side, _KNIGHT)
    if not knights:
        return -1
    other, end = _BLACK if side == _WHITE else _WHITE, 1 << target
    if int(knights) & end:
        return 0
    pawns, king = int(board.colored_pieces(other, _PAWN)), board.king(other)
    beside = pawns << 1 & NOT_A | pawns >> 1 & NOT_H
    guarded = (beside >> 8 if side == _WHITE else beside << 8) | int(cozy.get_king_moves(king))
    for square in board.colored_pieces(other, _KNIGHT):
        guarded |= int(cozy.get_knight_moves(square))
    if end & (guarded | int(board.colors(side)) | 1 << int(king)):
        return -1

    queens, occupied = board.colored_pieces(other, _QUEEN), board.occupied()
    rooks = list(board.colored_pieces(other, _ROOK) | queens)
    bishops = list(board.colored_pieces(other, _BISHOP) | queens)
    checkers = board.checkers()
    distances = []
    for knight in knights - board.pinned() if len(checkers) < 2 else ():
        home = knight.bitboard()
        lifted, attacked = occupied ^ home, guarded
        for square in rooks:
            attacked |= int(cozy.get_rook_moves(square, lifted))
        for square in bishops:
            attacked |= int(cozy.get_bishop_moves(square, lifted))
        unseen = FULL & ~(int(occupied) | attacked) | end
        if checkers:
            unseen = end & int(
                cozy.get_between_rays(board.king(side), checkers.next_square()) | checkers
            )
        if not end & attacked:
            distances.append(_search(int(home), end, unseen))
    return min((moves for moves in distances if moves >= 0), default=-1)


def round_pieces(board: chess.Board, target: int) -> int:
    """Position(board).distance(target, legal=False): all the knights at once, round the pieces."""
    own, end = board.occupied_co[board.turn], 1 << target
    unseen = FULL ^ board.occupied | end & ~(own | board.kings)
    return _search(board.knights & own, end, unseen)

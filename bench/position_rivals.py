"""Questions about a position, as people would put them to the chess libraries; -1 is no route."""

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


def check_by_chess(fen: str) -> int:
    """Position(fen).distance("check", avoid="pawns") with python-chess."""
    fields = fen.split(None, 2)
    board = chess.BaseBoard(fields[0])
    side = fields[1] == "w"
    own, enemy = board.occupied_co[side], board.occupied_co[not side]
    occupied, king, pawns = board.occupied, board.king(side), board.pawns & enemy
    beside = pawns << 1 & NOT_A | pawns >> 1 & NOT_H
    attacked = beside >> 8 if side else beside << 8
    checks = chess.BB_KNIGHT_ATTACKS[board.king(not side)]
    distances = []
    for knight in chess.scan_forward(board.knights & own):
        if checks >> knight & 1:
            return 0
        ends = checks & ~(own | board.kings | attacked)
        unseen = FULL & ~(occupied | attacked) | ends
        board.occupied = occupied ^ 1 << knight
        if attackers := board.attackers_mask(not side, king):
            first = chess.lsb(attackers)
            unseen = (
                0 if attackers != 1 << first else ends & (chess.between(king, first) | attackers)
            )
        distances.append(_search(1 << knight, ends, unseen) if ends else -1)
    return min((moves for moves in distances if moves >= 0), default=-1)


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

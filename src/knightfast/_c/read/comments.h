/* The evaluation and the clock that a comment may hold. */
#ifndef KF_COMMENTS_H
#define KF_COMMENTS_H

#include "row.h"
#include "text.h"

/* Fills in what is still missing, from a comment with its braces. */
void kf_read_notes(kf_text comment, kf_row *row);

#endif

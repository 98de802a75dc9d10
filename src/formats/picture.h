/* What the formats of pictures share. A picture is an array in LAYOUT_PICTURE.

   Each function here that changes a picture notes it. Under the setting `stored`, none does. */
#ifndef DSLGEN_FORMATS_PICTURE_H
#define DSLGEN_FORMATS_PICTURE_H

#include "formats/codec.h"

enum { PAGES, ROWS, COLUMNS, CHANNELS, PICTURE_RANK };

typedef VECTOR(array *) picture_pages;

array *picture_new(const transfer *t, word type, int64_t rows, int64_t columns, int64_t channels);

/* "640 by 480 pixels" */
const char *picture_describe_size(int64_t rows, int64_t columns);

uint8_t *picture_row(const array *picture, int64_t page, int64_t row);

/* Whether the setting `page` leaves this one in. Pages are counted from 1. */
bool picture_wants_page(const transfer *t, int64_t number);

/* The wanted pages, out of `total`, as one picture. Fails if there are none, or they differ. */
array *picture_stack(const transfer *t, const picture_pages *pages, int64_t total);

/* The orientation, as TIFF numbers it, in a block of EXIF data; 1, which is upright, if none. */
int picture_exif_orientation(file_content exif);
array *picture_upright(transfer *t, array *page, int orientation);

/* Makes 0 black in the first channel of a page in which it was white. */
void picture_invert(transfer *t, array *page, int64_t white);

/* RGB from the amounts of cyan, magenta, yellow and black. Later channels are kept. */
array *picture_from_inks(transfer *t, array *page);

#endif

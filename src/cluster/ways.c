#include "cluster/ways.h"

#include "cluster/blocks.h"
#include "cluster/frames.h"
#include "cluster/ghosts.h"
#include "cluster/launches.h"
#include "cluster/local.h"
#include "cluster/recuts.h"
#include "cluster/scans.h"
#include "cluster/sifts.h"
#include "cluster/spread.h"
#include "cluster/statements.h"

/* The first that suits is taken. */
static const way *const ways[] = {
    &local_way,             /* what `share-totals` has cut to own rows */
    &scans_exact_way,       /* running totals of integers */
    &ghosts_way,            /* reads through steady indices */
    &recuts_way,            /* reads across the split axis */
    &spread_way,            /* loops over rows, and relays */
    &scans_blocks_way,      /* long scans */
    &sifts_way,             /* filters */
    &frames_way,            /* what an iterate emits */
    &local_scatter_way,     /* scatters along the leading axes */
    &spread_replicated_way, /* numbers and small arrays */
    NULL,
};

/* The same for ranks that each drive a GPU. */
static const way *const device_ways[] = {
    &local_way, &launches_way, &local_scatter_way, &spread_replicated_way, NULL,
};

static const way *const *ways_for(facts *known)
{
    return launches_are_wanted(known) ? device_ways : ways;
}

bool ways_fill_blocks(facts *known, term *statement)
{
    for (const way *const *w = ways_for(known); *w; w++)
        if ((*w)->fills_blocks && (*w)->fills_blocks(known, statement))
            return true;
    return false;
}

void ways_add(distributor *d, term *statement)
{
    for (const way *const *w = ways_for(d->known); *w; w++)
        if ((*w)->add(d, statement))
            return;
    term *target = statements_target(statement);
    if (target && blocks_split_in(target)->count)
        diag_bug("no way fills the blocks of %s", blocks_split_in(target)->items[0]->text);
    distributor_add(d, distributor_on_copies(d, statement));
}

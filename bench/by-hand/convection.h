/* Upwind convection on triangles, written by hand for `bench/run graphs`. It is the scheme of
   specs/mesh/convection.ins. Each function returns 0 for success. */
#include <stddef.h>
#include <stdint.h>

/* Lists the cells in `order`: along a Z curve over the unit square if `renumbers`, and otherwise as
   they are. The other results are by place in that list, and so are the neighbours. Each cell has 3
   sides, each with an outward normal as long as the side. Beyond the boundary is the cell itself.
 */
int prepare_cells(const double *m_positions, const int32_t *m_corners, ptrdiff_t nv, ptrdiff_t nc,
                  int renumbers, int32_t *order, int32_t *neighbours, double *normals,
                  double *areas, double *start);

/* `room` has 6 nc elements. */
int convect(const int32_t *order, const int32_t *neighbours, const double *normals,
            const double *areas, const double *start, const double *wind, int steps, double *phi,
            double *room, ptrdiff_t nc, int threads);

/* Linked into a driver, this makes rank 1 go wrong in the way that $FAULT names. */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static int has_fault(const char *name)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const char *fault = getenv("FAULT");
    return rank == 1 && fault && strcmp(fault, name) == 0;
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *newcomm)
{
    if (has_fault("crash"))
        raise(SIGSEGV);
    if (has_fault("exit"))
        exit(0);
    return PMPI_Comm_dup(comm, newcomm);
}

int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    static char elsewhere[1 << 16];
    int is_lost = has_fault("halo") && comm != MPI_COMM_WORLD; /* the driver has that one */
    void *place = is_lost ? elsewhere + sizeof elsewhere / 2 : buf;
    return PMPI_Irecv(place, count, datatype, source, tag, comm, request);
}

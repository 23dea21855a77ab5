/* The path for any C compiler and any processor. */
#include "kernels/kernels.h"

#define KERNEL_SET etho_kernels_scalar
#define KERNEL_NAME "scalar"
#include "kernels/kernels.inc"

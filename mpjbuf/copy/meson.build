copy_sources = files(
  'blocks.c', 'kernels.c', 'list.c', 'long.c', 'loops.c', 'permute.c', 'shuffle.c', 'spread.c',
  'swap.c', 'transpose.c',
)

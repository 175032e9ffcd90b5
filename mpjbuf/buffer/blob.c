#include "buffer/buffer.h"

#include <stdbool.h>
#include <stdint.h>

// A flat_node is one node of a tree that is laid out parents first.
typedef struct {
  uint32_t start, end, row, column, last_row;
  uint16_t depth, symbol, field;
  bool error, missing;
} flat_node;

typedef struct {
  flat_node *nodes;
  uint32_t count;
  bool too_deep, too_slow;
} flat_tree;

void use_system_allocator(void);

// flatten parses text. The caller frees the nodes.
flat_tree flatten(const void *language, const char *text, uint32_t length, uint16_t max_depth);

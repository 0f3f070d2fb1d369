//go:build cgo

#include "flatten.h"

#include <stdlib.h>

// The part of tree_sitter/api.h that is used here. The Go binding links the library, but cannot export its header.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
typedef struct { uint32_t row, column; } TSPoint;
void ts_set_allocator(void *, void *, void *, void *);
void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void ts_parser_set_timeout_micros(void *, uint64_t);
void *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
void ts_tree_delete(void *);
TSNode ts_tree_root_node(const void *);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
TSPoint ts_node_start_point(TSNode);
TSPoint ts_node_end_point(TSNode);
uint32_t ts_node_descendant_count(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_is_error(TSNode);
bool ts_node_is_missing(TSNode);

enum { timeout_micros = 5000000 };

// The binding routes every allocation through Go, which would cost more than the parsing does.
void use_system_allocator(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }

// keep adds the cursor's node, unless it is a comment or mere punctuation.
static bool keep(flat_tree *flat, const TSTreeCursor *cursor, uint16_t depth) {
  TSNode node = ts_tree_cursor_current_node(cursor);
  uint16_t field = ts_tree_cursor_current_field_id(cursor);
  bool error = ts_node_is_error(node), missing = ts_node_is_missing(node);
  if (!error && !missing && (ts_node_is_extra(node) || (!field && !ts_node_is_named(node)))) {
    return false;
  }
  TSPoint start = ts_node_start_point(node);
  flat->nodes[flat->count++] = (flat_node){
      ts_node_start_byte(node), ts_node_end_byte(node), start.row, start.column, ts_node_end_point(node).row,
      depth, ts_node_symbol(node), field, error, missing};
  return true;
}

static void walk(flat_tree *flat, TSTreeCursor *cursor, uint16_t max_depth) {
  for (uint16_t depth = 0; depth <= max_depth;) {
    if (keep(flat, cursor, depth) && ts_tree_cursor_goto_first_child(cursor)) {
      depth++;
      continue;
    }
    for (; !ts_tree_cursor_goto_next_sibling(cursor); depth--) {
      if (!ts_tree_cursor_goto_parent(cursor)) {
        return;
      }
    }
  }
  flat->too_deep = true;
}

flat_tree flatten(const void *language, const char *text, uint32_t length, uint16_t max_depth) {
  flat_tree flat = {0};
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, timeout_micros);
  void *tree = ts_parser_parse_string(parser, NULL, text, length);
  ts_parser_delete(parser);
  if (!tree) {
    flat.too_slow = true;
    return flat;
  }
  TSNode root = ts_tree_root_node(tree);
  flat.nodes = malloc(ts_node_descendant_count(root) * sizeof(flat_node));
  if (!flat.nodes) {
    abort();
  }
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  walk(&flat, &cursor, max_depth);
  ts_tree_cursor_delete(&cursor);
  ts_tree_delete(tree);
  return flat;
}

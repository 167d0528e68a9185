// The instructions that make and unmake a listing's frame.
#pragma once

#include "analysis/flow/flow.h"

typedef struct {
  bool *is_frame_code; // for each instruction
  // Of the method's own prolog.
  int32_t saved_registers, zeroing_instructions, stack_steps;
  uint64_t zeroing_mnemonics; // a hash
  bool sets_frame_pointer;
  int32_t funclets, funclet_instructions; // in their prologs
  int32_t epilogs;
} FrameCode;

// Needs PART_FLOW. False without memory.
bool find_frame_code(const Body *body, FrameCode *frame);
int32_t count_saved_registers(const Body *body); // or UNKNOWN

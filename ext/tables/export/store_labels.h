// A Checked RyuJIT puts a number of the method's into each label, which makes every branch one of a kind. An export
// stores `G_M64558_IG07` as `G_M00000_IG07`, and its views put the number back.
#pragma once

#include "model/body.h"

// Rewrites the text of a body that is not parsed yet, unless that could not be undone. Sets the start of its labels as
// it was and as it is; both are empty if nothing changed.
void blank_label_number(Body *body, Text *label, Text *stored_label);
bool may_hold_blank_label(Text text);

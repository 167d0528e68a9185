// Lays the samples that name addresses on the listings of their dump.
#pragma once

#include "analysis/profiles/attachment.h"

// Adds laid samples, unlisted ones and problems, in `kept`. False after an error.
bool lay_samples(Catalog *catalog, const Index *index, Attachments *result, Arena *kept, Error *error);

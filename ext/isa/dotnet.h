// What the .NET runtime's helpers do, beyond what `helper_kinds` says.
#pragma once

#include "base/text.h"

// A helper's name in the newest runtime. Any other name stays as it is.
Text current_helper_name(Text callee);
bool is_cookie_failure(Text callee);
bool takes_handle_first(Text callee);
// Whether whatever it takes that needs more than 32 bits is an address. Any method of which that is not known does not.
bool takes_no_wide_number(Text callee);

bool is_dotnet_helper(Text callee);
bool dotnet_never_returns(Text callee);
bool is_dotnet_slow_path(Text callee);

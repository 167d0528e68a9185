// A .NET method's name, as the JIT prints it and as the runtime gives it to perf:
//
//   Ns.Box`1[int]:Put(int,System.String):this
//   instance void [app] Ns.Box`1[System.Int32]::Put(!0,string)
#pragma once

#include "model/listing.h"

typedef struct {
  Text class_name; // without its type arguments
  Text type_arguments, member, parameters;
} DotnetName;

bool dotnet_name_read(Text name, DotnetName *parts); // false if it is no .NET name
uint64_t dotnet_name_key(const DotnetName *parts);   // equal for all that may agree
// True unless something that both spell out differs. A type that one side leaves open, such as `!0`, fits any.
bool dotnet_names_agree(const DotnetName *listed, const DotnetName *profiled);
// Stricter, for the class alone: down to nested arguments, and with no enumeration taken for its underlying type.
bool have_same_type_arguments(const DotnetName *listed, const DotnetName *profiled);

bool is_dotnet_profile(const Listing *profile);
bool dotnet_tiers_agree(Text listed, Text profiled);
bool is_precompiled(Text tier);

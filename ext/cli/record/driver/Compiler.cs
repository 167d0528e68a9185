using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Runtime;
using System.Runtime.CompilerServices;

namespace Jitsql;

/// <summary>Has the JIT compile each method that has a body, in the order of the metadata, on one thread.</summary>
internal static class Compiler
{
    /// <summary>The method whose listing comes just before the library's.</summary>
    public const string StartMarker = $"{nameof(Jitsql)}.{nameof(Compiler)}:{nameof(MarkStart)}";

    /// <returns>A line for each method that was not compiled, with the cause.</returns>
    public static List<string> CompileAll(Library library, string[] typeNames)
    {
        var context = new InertContext(library.Path);
        Module module = context.LoadInert(library.Path).ManifestModule;
        var instantiator = new Instantiator(module, typeNames.SelectMany(list => TypeNames.Resolve(list, module.Assembly, context)).ToArray());
        var failures = new List<string>();
        int methods = 0;
        MarkStart();
        foreach (MethodDefinitionHandle handle in library.Metadata.MethodDefinitions)
        {
            MethodDefinition definition = library.Metadata.GetMethodDefinition(handle);
            if (definition.RelativeVirtualAddress == 0 || InertContext.IsModuleInitializer(library.Metadata, definition))
            {
                continue;
            }

            methods++;
            if (TryCompile(module, MetadataTokens.GetToken(handle), instantiator) is string cause)
            {
                failures.Add($"not compiled: {library.NameOf(definition)}: {cause.ReplaceLineEndings(" ").TrimEnd()}");
            }
        }

        failures.ForEach(Program.Say);
        Program.Say($"compiled {methods - failures.Count:N0} of the {methods:N0} methods of {library.Name} with .NET {Environment.Version}");
        return failures;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void MarkStart()
    {
    }

    /// <returns>Why it, or one of its instances, was not compiled; else null.</returns>
    private static string? TryCompile(Module module, int token, Instantiator instantiator)
    {
        try
        {
            List<MethodBase> instances = instantiator.InstancesOf(module.ResolveMethod(token)!);
            return instances.Count == 0
                ? "no type that was tried meets its constraints; name one with --instantiate"
                : instances.ConvertAll(TryCompile).Find(cause => cause is not null);
        }
        catch (Exception e) // whatever the runtime finds wrong with one method, the others go on
        {
            return e.Message;
        }
    }

    private static string? TryCompile(MethodBase method)
    {
        try
        {
            RuntimeTypeHandle[] arguments = Array.ConvertAll(Instantiator.TypeArgumentsOf(method), type => type.TypeHandle);
            RuntimeMethodHandle handle = method.MethodHandle;
            long before = JitInfo.GetCompiledMethodCount(currentThread: true);

            // From .NET 9 on, a virtual method has no entry point until one is asked for, and is passed over without it.
            _ = handle.GetFunctionPointer();
            RuntimeHelpers.PrepareMethod(handle, arguments);
            return JitInfo.GetCompiledMethodCount(currentThread: true) > before ? null : "the runtime compiles it only when it is called";
        }
        catch (Exception e)
        {
            return e.Message;
        }
    }
}

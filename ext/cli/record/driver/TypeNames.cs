using System.Reflection;
using System.Runtime.Loader;
using System.Text.RegularExpressions;

namespace Jitsql;

/// <summary>The values of --instantiate: `long`, `System.Guid`, `Lib.Outer+Inner` or ``Lib.Pair`2[int,long]``.</summary>
internal static class TypeNames
{
    private static readonly Dictionary<string, Type> s_keywords = new()
    {
        ["bool"] = typeof(bool),
        ["byte"] = typeof(byte),
        ["sbyte"] = typeof(sbyte),
        ["char"] = typeof(char),
        ["short"] = typeof(short),
        ["ushort"] = typeof(ushort),
        ["int"] = typeof(int),
        ["uint"] = typeof(uint),
        ["long"] = typeof(long),
        ["ulong"] = typeof(ulong),
        ["nint"] = typeof(nint),
        ["nuint"] = typeof(nuint),
        ["float"] = typeof(float),
        ["double"] = typeof(double),
        ["decimal"] = typeof(decimal),
        ["string"] = typeof(string),
        ["object"] = typeof(object),
    };

    /// <summary>The types of a list, whose commas outside brackets part them.</summary>
    public static IEnumerable<Type> Resolve(string list, Assembly library, AssemblyLoadContext context) =>
        Regex.Matches(list, @"(?:[^,\[]|\[(?:[^\[\]]|(?<open>\[)|(?<-open>\]))*\]?)+|^,*$").Select(name => ResolveOne(name.Value.Trim(), library, context));

    private static Type ResolveOne(string name, Assembly library, AssemblyLoadContext context)
    {
        Type? type;
        try
        {
            type = Type.GetType(name, context.LoadFromAssemblyName, (_, part, _) => Find(part, library, context));
        }
        catch (Exception e) when (e is ArgumentException or TypeLoadException)
        {
            throw new RefusalException($"--instantiate '{name}': {e.Message}");
        }

        return type is { ContainsGenericParameters: false } ? type
            : throw new RefusalException($"--instantiate '{name}' names no closed type of the library or of what it refers to; give the namespace too");
    }

    private static Type? Find(string name, Assembly library, AssemblyLoadContext context) =>
        s_keywords.GetValueOrDefault(name)
        ?? library.GetType(name)
        ?? Type.GetType(name)
        ?? library.GetReferencedAssemblies().Select(reference => context.LoadFromAssemblyName(reference).GetType(name)).FirstOrDefault(type => type is not null);
}

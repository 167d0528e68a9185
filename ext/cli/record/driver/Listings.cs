using System.Text;

namespace Jitsql;

/// <summary>Parts the library's listings from those of the driver, which the JIT prints to the same file.</summary>
internal static class Listings
{
    private const string Header = "; Assembly listing for method ";

    /// <summary>A file that is named as the hook names those of a program.</summary>
    public static string NewFile(string folder, string name) =>
        Enumerable.Range(1, int.MaxValue).Select(n => Path.Combine(folder, $"{name}.{n}.dasm")).First(path => !File.Exists(path));

    public static void CopyThoseOf(Library library, string from, string to)
    {
        HashSet<string> types = library.OutermostTypeNames();
        using var output = new StreamWriter(to, append: false, new UTF8Encoding()) { NewLine = "\n" };
        bool hasStarted = false;
        bool keeps = false;
        foreach (string line in File.ReadLines(from))
        {
            if (line.StartsWith(Header, StringComparison.Ordinal))
            {
                string method = line[Header.Length..];
                keeps = hasStarted && IsMemberOfAny(method, types);
                hasStarted |= method.StartsWith(Compiler.StartMarker, StringComparison.Ordinal);
            }

            if (keeps)
            {
                output.WriteLine(line);
            }
        }
    }

    // A type's name ends at its nested type, its arguments or its member, but may itself hold those characters.
    private static bool IsMemberOfAny(string method, HashSet<string> types) =>
        Enumerable.Range(0, method.Length).Any(end => method[end] is '+' or '[' or ':' && types.Contains(method[..end]));
}

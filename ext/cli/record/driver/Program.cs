// The driver of `jitsql record LIB.dll`.
//
//     jitsql-driver LIBRARY FOLDER METHODS [TYPE...]
//
// It writes the listings of the library's methods that match METHODS, a value for DOTNET_JitDisasm, to FOLDER. The JIT
// reads its settings when a process starts, so the driver starts itself again with them, and sifts what that prints.
// The methods that it cannot compile are added to uncompiled.txt, in the folder above its own.
using System.Diagnostics;

namespace Jitsql;

/// <summary>What is wrong with the user's input, in words for the user.</summary>
internal sealed class RefusalException(string message) : Exception(message);

internal static class Program
{
    private const string CompileFlag = "--compile";
    private const int RefusedStatus = 2;

    private static int Main(string[] args)
    {
        bool compiles = args[0] == CompileFlag;
        string path = args[compiles ? 1 : 0];
        try
        {
            using var library = new Library(path);
            if (!compiles)
            {
                return Record(library, folder: args[1], methods: args[2], types: args[3..]);
            }

            File.AppendAllLines(Path.Combine(AppContext.BaseDirectory, "..", "uncompiled.txt"), Compiler.CompileAll(library, typeNames: args[2..]));
            return 0;
        }
        catch (Exception e) when (e is RefusalException or IOException or UnauthorizedAccessException or BadImageFormatException)
        {
            Say($"cannot record '{path}': {e.Message}");
            return RefusedStatus;
        }
    }

    /// <summary>Prints one line. Names come from the library, and must not drive the terminal.</summary>
    public static void Say(string message)
    {
        IEnumerable<string> visible = message.TrimEnd().Select(c => IsHidden(c) ? $"\\u{(int)c:x4}" : c.ToString());
        Console.Error.WriteLine($"jitsql: {string.Concat(visible)}");
    }

    private static bool IsHidden(char c) =>
        char.IsControl(c) || c is '\u2028' or '\u2029' || char.GetUnicodeCategory(c) == System.Globalization.UnicodeCategory.Format;

    private static int Record(Library library, string folder, string methods, string[] types)
    {
        library.RequireOptimizedBuild();
        library.RequireKnownFramework();
        string printed = Path.Combine(AppContext.BaseDirectory, Path.GetRandomFileName());
        var start = new ProcessStartInfo(Environment.ProcessPath!, [typeof(Program).Assembly.Location, CompileFlag, library.Path, .. types]);
        start.Environment["DOTNET_JitDisasm"] = $"{Compiler.StartMarker} {methods}";
        start.Environment["DOTNET_JitStdOutFile"] = printed;
        start.Environment["DOTNET_JitDisasmDiffable"] = "0";
        start.Environment["DOTNET_TieredCompilation"] = "0";

        // The framework keeps its precompiled code, so that the runtime's other threads compile nothing meanwhile.
        start.Environment["DOTNET_ReadyToRun"] = "1";
        start.Environment["DOTNET_ReadyToRun_ExcludeList"] = library.Name;

        using Process child = Process.Start(start)!;
        child.WaitForExit();
        if (child.ExitCode is not (0 or RefusedStatus))
        {
            throw new RefusalException($"the runtime ended with status {child.ExitCode} while it compiled");
        }

        if (child.ExitCode == 0)
        {
            Listings.CopyThoseOf(library, printed, Listings.NewFile(folder, Path.GetFileNameWithoutExtension(library.Path)));
        }

        return child.ExitCode;
    }
}

using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.Json.Nodes;

namespace Jitsql;

/// <summary>Where the assemblies lie that a library refers to.</summary>
internal sealed class Dependencies(string libraryPath)
{
    private static readonly DirectoryInfo s_runtime = new(RuntimeEnvironment.GetRuntimeDirectory());

    /// <summary>Null for one that the runtime brings, and for one that is nowhere.</summary>
    public string? Find(AssemblyName name)
    {
        string file = $"{name.Name}.dll";
        string own = Path.Combine(s_runtime.FullName, file);
        if (File.Exists(own) && AssemblyName.GetAssemblyName(own).Version >= name.Version)
        {
            return null;
        }

        return OtherFrameworks().Select(folder => Path.Combine(folder, file))
            .Prepend(Path.Combine(Path.GetDirectoryName(libraryPath)!, file))
            .Concat(PackageFiles().Where(path => Path.GetFileName(path).Equals(file, StringComparison.OrdinalIgnoreCase)))
            .FirstOrDefault(File.Exists);
    }

    // Such as ASP.NET Core, in the version that goes with the runtime.
    private static IEnumerable<string> OtherFrameworks() =>
        s_runtime.Parent!.Parent!.EnumerateDirectories()
            .Where(framework => framework.Name != s_runtime.Parent.Name)
            .SelectMany(framework => framework.EnumerateDirectories($"{Environment.Version.Major}.*"))
            .OrderByDescending(version => version.Name == s_runtime.Name)
            .Select(version => version.FullName);

    // Building a library copies no package beside it. Its .deps.json says where they lie in NuGet's folder.
    private IEnumerable<string> PackageFiles()
    {
        string manifest = Path.ChangeExtension(libraryPath, ".deps.json");
        if (!File.Exists(manifest))
        {
            return [];
        }

        string packages = Environment.GetEnvironmentVariable("NUGET_PACKAGES")
            ?? Path.Combine(Environment.GetFolderPath(Environment.SpecialFolder.UserProfile), ".nuget", "packages");
        JsonNode? root = JsonNode.Parse(File.ReadAllText(manifest));
        return from target in MembersOf(root?["targets"])
               from package in MembersOf(target.Value)
               let folder = (string?)root?["libraries"]?[package.Key]?["path"]
               where folder is not null
               from file in MembersOf(package.Value?["runtime"])
               select Path.Combine(packages, folder, file.Key);
    }

    private static JsonObject MembersOf(JsonNode? node) => node as JsonObject ?? [];
}

using System.Diagnostics;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using System.Runtime.Versioning;

namespace Jitsql;

/// <summary>What an assembly's metadata says, which is read without loading it.</summary>
internal sealed class Library : IDisposable
{
    private readonly PEReader _image;

    public Library(string path)
    {
        Path = System.IO.Path.GetFullPath(path);
        _image = new PEReader(File.OpenRead(Path));
        Metadata = ReadMetadata(_image) ?? throw new RefusalException("it is not a .NET assembly");
        Name = Metadata.GetString(Metadata.GetAssemblyDefinition().Name);
        if (ArgumentsOf("ReferenceAssemblyAttribute") is not null)
        {
            throw new RefusalException("it is a reference assembly, which has no code; take the one in bin/Release");
        }

        if (Name == typeof(object).Assembly.GetName().Name)
        {
            throw new RefusalException("a runtime cannot load a second core library; record a program that uses it");
        }
    }

    public string Path { get; }

    public string Name { get; }

    public MetadataReader Metadata { get; }

    public void Dispose() => _image.Dispose();

    public void RequireOptimizedBuild()
    {
        if (ArgumentsOf(nameof(DebuggableAttribute)) is not BlobReader arguments)
        {
            return;
        }

        // The attribute takes the modes, or two Booleans that lie where the modes have the same two flags.
        const DebuggableAttribute.DebuggingModes Debug =
            DebuggableAttribute.DebuggingModes.Default | DebuggableAttribute.DebuggingModes.DisableOptimizations;
        if (((DebuggableAttribute.DebuggingModes)arguments.ReadUInt16()).HasFlag(Debug))
        {
            throw new RefusalException("it is a Debug build, which the JIT does not optimise; build it with -c Release");
        }
    }

    public void RequireKnownFramework()
    {
        string? target = ArgumentsOf(nameof(TargetFrameworkAttribute))?.ReadSerializedString();
        if (target?.Split(",Version=v") is [".NETCoreApp", string number]
            && Version.TryParse(number, out Version? version)
            && version.Major > Environment.Version.Major)
        {
            throw new RefusalException($"it targets .NET {version.Major}, and the SDK here is for .NET {Environment.Version.Major}");
        }
    }

    public HashSet<string> OutermostTypeNames() =>
        Metadata.TypeDefinitions.Select(Metadata.GetTypeDefinition).Where(type => !type.IsNested).Select(NameOf).ToHashSet();

    /// <summary>As the JIT spells it, but without type arguments and parameters.</summary>
    public string NameOf(MethodDefinition method) =>
        $"{NameOf(Metadata.GetTypeDefinition(method.GetDeclaringType()))}:{Metadata.GetString(method.Name)}";

    private string NameOf(TypeDefinition type)
    {
        string name = Metadata.GetString(type.Name);
        string space = Metadata.GetString(type.Namespace);
        return type.IsNested ? $"{NameOf(Metadata.GetTypeDefinition(type.GetDeclaringType()))}+{name}"
            : space.Length > 0 ? $"{space}.{name}"
            : name;
    }

    private static MetadataReader? ReadMetadata(PEReader image)
    {
        try
        {
            return image.HasMetadata && image.GetMetadataReader() is { IsAssembly: true } metadata ? metadata : null;
        }
        catch (BadImageFormatException)
        {
            return null;
        }
    }

    /// <summary>The arguments of the assembly's attribute of that name, if it has one.</summary>
    private BlobReader? ArgumentsOf(string attributeName)
    {
        foreach (CustomAttribute attribute in Metadata.GetAssemblyDefinition().GetCustomAttributes().Select(Metadata.GetCustomAttribute))
        {
            if (attribute.Constructor.Kind == HandleKind.MemberReference
                && Metadata.GetMemberReference((MemberReferenceHandle)attribute.Constructor).Parent is { Kind: HandleKind.TypeReference } type
                && Metadata.StringComparer.Equals(Metadata.GetTypeReference((TypeReferenceHandle)type).Name, attributeName))
            {
                BlobReader arguments = Metadata.GetBlobReader(attribute.Value);
                arguments.Offset = sizeof(ushort); // past the prolog
                return arguments;
            }
        }

        return null;
    }
}

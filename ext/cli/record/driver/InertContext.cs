using System.Buffers.Binary;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Runtime.Loader;

namespace Jitsql;

/// <summary>
/// Loads a library and its dependencies so that none of their code runs. Compiling a method runs no static constructor,
/// but it does run the initialiser of each module that it touches, so those are disarmed in a copy of the image.
/// </summary>
internal sealed class InertContext(string libraryPath) : AssemblyLoadContext("library")
{
    private readonly Dependencies _dependencies = new(libraryPath);

    public static bool IsModuleInitializer(MetadataReader metadata, MethodDefinition method) =>
        MetadataTokens.GetRowNumber(method.GetDeclaringType()) == 1 && metadata.StringComparer.Equals(method.Name, ".cctor");

    public Assembly LoadInert(string path)
    {
        byte[] image = File.ReadAllBytes(path);
        DisarmModuleInitializer(image);
        return LoadFromStream(new MemoryStream(image));
    }

    protected override Assembly? Load(AssemblyName assemblyName) =>
        _dependencies.Find(assemblyName) is string path ? LoadInert(path) : null;

    // Makes it an ordinary method, `cctor`. Its body must stay, since other methods may share those bytes.
    private static void DisarmModuleInitializer(byte[] image)
    {
        const int FlagsAt = 6; // in a row of the MethodDef table: ECMA-335, II.22.26
        const int NameAt = 8;
        using var reader = new PEReader(new MemoryStream(image));
        MetadataReader metadata = reader.GetMetadataReader();
        int table = reader.PEHeaders.MetadataStartOffset + metadata.GetTableMetadataOffset(TableIndex.MethodDef);
        foreach (MethodDefinitionHandle handle in metadata.GetTypeDefinition(MetadataTokens.TypeDefinitionHandle(1)).GetMethods())
        {
            MethodDefinition method = metadata.GetMethodDefinition(handle);
            if (!IsModuleInitializer(metadata, method))
            {
                continue;
            }

            Span<byte> row = image.AsSpan(table + ((MetadataTokens.GetRowNumber(handle) - 1) * metadata.GetTableRowSize(TableIndex.MethodDef)));
            MethodAttributes flags = method.Attributes & ~(MethodAttributes.SpecialName | MethodAttributes.RTSpecialName);
            BinaryPrimitives.WriteUInt16LittleEndian(row[FlagsAt..], (ushort)flags);

            // The name is an offset of two or four bytes. Where it has two, adding 1 does not carry out of them.
            BinaryPrimitives.WriteUInt32LittleEndian(row[NameAt..], BinaryPrimitives.ReadUInt32LittleEndian(row[NameAt..]) + 1);
        }
    }
}

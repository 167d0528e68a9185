using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hard;

// What is hard to reach without running it. Any code that does run leaves a file.

public static class Effects
{
    public static int Leave(string what)
    {
        File.WriteAllText($"ran-{what}", "");
        return 42;
    }

#pragma warning disable CA2255 // libraries do have them
    [ModuleInitializer]
    internal static void Initialize() => Leave("module");
}

public class Precise
{
    private static readonly int s_value;

    static Precise() => s_value = Effects.Leave("precise");

    public static int Get() => s_value;

    public virtual int Virtual() => s_value + 1;
}

public struct Relaxed : IComparable<Relaxed>
{
    private static readonly int s_value = Effects.Leave("relaxed");

    public readonly int CompareTo(Relaxed other) => s_value;
}

public interface IShape
{
    int Sides() => 3;
}

public class Box<T>
{
    private static readonly int s_value = Effects.Leave("generic");

    public virtual int Size() => s_value + Unsafe.SizeOf<T>();

    public virtual (T?, TOther) With<TOther>(TOther other) => (default, other);
}

public struct Cell<T>
{
    public override readonly string ToString() => typeof(T).Name;
}

public static class Shapes
{
    public static Func<int, int> Adder(int step) => value => value + step;

    public static IEnumerable<int> Count()
    {
        yield return 1;
    }

    public static async Task<T> Later<T>(T value)
    {
        await Task.Yield();
        return value;
    }

    public static T Root<T>(T value) where T : IRootFunctions<T> => T.Sqrt(value);

    public static long Length<T>(T stream) where T : Stream => stream.Length;

    public static int Impossible<T>(T value) where T : struct, IAsyncResult => value.GetHashCode();

    [DllImport("nowhere")]
    internal static extern int Native();

    public static int CallNative() => Native();
}

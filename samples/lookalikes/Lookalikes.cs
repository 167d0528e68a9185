// Pairs of methods, A and B. They behave differently, unless the name of their class starts with Same.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Threading;
using static Outside;

public class Box { public int X, Y; public object First; }
public struct Two { public long X, Y; }
public struct Three { public long X, Y, Z; }
public struct Mixed { public double D; public long L; }
public struct Doubles { public double X, Y; }
public interface IShape { int Area(int scale, int border); }

public static unsafe class Outside
{
    const MethodImplOptions Opaque = MethodImplOptions.NoInlining;
    public static int Seen;
    [MethodImpl(Opaque)] public static void Work() => Seen++;
    [MethodImpl(Opaque)] public static int Use(int a) => Seen += a;
    [MethodImpl(Opaque)] public static int Use(int a, int b) => a - b;
    [MethodImpl(Opaque)] public static double Use(double a, double b) => a - b;
    [MethodImpl(Opaque)] public static long Use(Two two, long c) => two.X - two.Y * c;
    [MethodImpl(Opaque)] public static long Use(Three three) => three.X - three.Y * three.Z;
    [MethodImpl(Opaque)] public static int Eight(int a, int b, int c, int d, int e, int f, int g, int h) => g - h;
    [MethodImpl(Opaque)] public static void Change(ref int a) => a = a * 3 + 1;
    [MethodImpl(Opaque)] public static long Read(ref Two two) => two.X - two.Y;
    [MethodImpl(Opaque)] public static int Read(int* items) => items[0] - items[1];
    [MethodImpl(Opaque)] public static Two MakeTwo() => new Two { X = 1, Y = 2 };
    [MethodImpl(Opaque)] public static Three MakeThree(long a) => new Three { X = a, Y = 2, Z = 3 };
}

namespace Lookalikes
{
    // Operands
    class Subtraction { static int A(int a, int b) => a - b; static int B(int a, int b) => b - a; }
    class Shift { static int A(int a, int b) => a << b; static int B(int a, int b) => b << a; }
    class Remainder { static int A(int a, int b) => a / b; static int B(int a, int b) => a % b; }
    class Comparison { static bool A(int a, int b) => a < b; static bool B(int a, int b) => b < a; }
    class Signedness { static bool A(int a, int b) => a < b; static bool B(int a, int b) => (uint)a < (uint)b; }
    class Selection { static int A(int c, int a, int b) => c > 0 ? a : b; static int B(int c, int a, int b) => c > 0 ? b : a; }
    class Scale { static long A(long a, long b) => a + 4 * b; static long B(long a, long b) => b + 4 * a; }
    class Index { static int A(int[] v, int i, int j) => v[i] - v[j]; static int B(int[] v, int i, int j) => v[j] - v[i]; }
    class LargeConstant { static long A(long a) => a * 10_000_000_000; static long B(long a) => a * 20_000_000_000; }

    // Arguments
    class Arguments { static int A(int a, int b) => Use(a, b) + 1; static int B(int a, int b) => Use(b, a) + 1; }
    class TailCall { static int A(int a, int b) => Use(a, b); static int B(int a, int b) => Use(b, a); }
    class Interface { static int A(IShape s, int a, int b) => s.Area(a, b) + 1; static int B(IShape s, int a, int b) => s.Area(b, a) + 1; }
    class Delegate { static int A(Func<int, int, int> f, int a, int b) => f(a, b); static int B(Func<int, int, int> f, int a, int b) => f(b, a); }
    class Target { static int A(Func<int> f, Func<int> g) => f() + 1; static int B(Func<int> f, Func<int> g) => g() + 1; }
    class StackParameter
    {
        static int A(int a, int b, int c, int d, int e, int f, int g, int h) => g;
        static int B(int a, int b, int c, int d, int e, int f, int g, int h) => h;
    }
    class StackArgument
    {
        static int A(int a, int b) => Eight(0, 0, 0, 0, 0, 0, a, b) + 1;
        static int B(int a, int b) => Eight(0, 0, 0, 0, 0, 0, b, a) + 1;
    }
    class StackArgumentOfTailCall
    {
        static int A(int a, int b, int c, int d, int e, int f, int g, int h) => Eight(a, b, c, d, e, f, a, h);
        static int B(int a, int b, int c, int d, int e, int f, int g, int h) => Eight(a, b, c, d, e, f, b, h);
    }
    class StructInRegisters { static long A(Two t, long a, long b) => Use(t, a) + 1; static long B(Two t, long a, long b) => Use(t, b) + 1; }
    class StructOnStack
    {
        static long A(long a, long b) => Use(new Three { X = a, Y = a, Z = b }) + 1;
        static long B(long a, long b) => Use(new Three { X = a, Y = b, Z = a }) + 1;
    }
    class ArgumentAfterReturnBuffer { static long A(long a, long b) => MakeThree(a).X; static long B(long a, long b) => MakeThree(b).X; }

    // Memory and faults
    class Stores { static void A(ref int p, ref int q) { p = 1; q = 2; } static void B(ref int p, ref int q) { q = 2; p = 1; } }
    class LoadPastStore
    {
        static int A(ref int p, ref int q) { int v = p; q = 2; return v; }
        static int B(ref int p, ref int q) { q = 2; return p; }
    }
    class LoadPastCall { static int A(Box b) { int v = b.X; Work(); return v; } static int B(Box b) { Work(); return b.X; } }
    class LoadPastDivision
    {
        static int A(Box b, int x, int y) { int v = b.X; int q = x / y; return v ^ q; }
        static int B(Box b, int x, int y) { int q = x / y; int v = b.X; return v ^ q; }
    }
    class StorePastFault
    {
        static int A(Box a, Box b) { a.X = 1; return b.Y; }
        static int B(Box a, Box b) { int v = b.Y; a.X = 1; return v; }
    }
    class NullCheck { static void A(Box a, Box b) { _ = a.X; } static void B(Box a, Box b) { _ = b.X; } }
    class WriteBarrier { static void A(Box b, object x, object y) => b.First = x; static void B(Box b, object x, object y) => b.First = y; }
    class Exchange
    {
        static int A(ref int p, int a, int b) => Interlocked.CompareExchange(ref p, a, b);
        static int B(ref int p, int a, int b) => Interlocked.CompareExchange(ref p, b, a);
    }

    // Handlers
    class Catch
    {
        static int A(int a, int b) { int v = a; try { Work(); v = b; Work(); } catch { return v; } return 0; }
        static int B(int a, int b) { int v = b; try { Work(); v = a; Work(); } catch { return v; } return 0; }
    }
    class CatchOfFault
    {
        static int A(Box b, int a) { int v = 0; try { v = a; a = b.X; } catch { return v; } return a; }
        static int B(Box b, int a) { int v = 0; try { int x = b.X; v = a; a = x; } catch { return v; } return a; }
    }
    class AfterCatch
    {
        static int A(int a, int b) { try { Work(); return 0; } catch { } return a - b; }
        static int B(int a, int b) { try { Work(); return 0; } catch { } return b - a; }
    }
    class Finally
    {
        static void A(int a, int b) { int v = a; try { Work(); v = 0; } finally { Use(v); } }
        static void B(int a, int b) { int v = b; try { Work(); v = 0; } finally { Use(v); } }
    }
    class Filter
    {
        static int A(int a, int b) { try { Work(); } catch when (a > b) { return 1; } return 0; }
        static int B(int a, int b) { try { Work(); } catch when (b > a) { return 1; } return 0; }
    }
    class ExtentOfTry
    {
        static int A(Box a, Box b) { try { a.X = 1; b.X = 2; } catch { return 1; } return 0; }
        static int B(Box a, Box b) { a.X = 1; try { b.X = 2; } catch { return 1; } return 0; }
    }

    // Slots whose address escapes
    class EscapedValue
    {
        static int A(int a, int b) { int v = a; Change(ref v); return v; }
        static int B(int a, int b) { int v = b; Change(ref v); return v; }
    }
    class EscapedSlot
    {
        static int A(int a) { int v = a, w = a; Change(ref v); Change(ref w); Change(ref v); return v - w; }
        static int B(int a) { int v = a, w = a; Change(ref v); Change(ref w); Change(ref w); return v - w; }
    }
    class ReadBeforeEscape
    {
        static int A(int a) { int v = a; Change(ref v); int old = v; Change(ref v); return old; }
        static int B(int a) { int v = a; Change(ref v); Change(ref v); return v; }
    }
    class EscapedField
    {
        static long A(long a, long b) { Two t; t.X = a; t.Y = a; return Read(ref t); }
        static long B(long a, long b) { Two t; t.X = a; t.Y = b; return Read(ref t); }
    }
    unsafe class StackAllocation
    {
        static int A(int n, int a, int b) { int* p = stackalloc int[n]; p[0] = a; p[1] = b; return Read(p); }
        static int B(int n, int a, int b) { int* p = stackalloc int[n]; p[0] = b; p[1] = a; return Read(p); }
    }

    // Parts of registers
    class UpperHalf { static long A(long a) => a; static long B(long a) => (uint)a; }
    class Extension { static long A(long a) => (byte)a; static long B(long a) => (ushort)a; }
    class StoreWidth { static void A(ref long p, long a) => p = a; static void B(ref long p, long a) => Unsafe.As<long, int>(ref p) = (int)a; }
    class VectorWidth
    {
        static Vector256<int> A(Vector256<int> a) => a;
        static Vector256<int> B(Vector256<int> a) => a.GetLower().ToVector256();
    }

    // Results
    class SecondResult { static Two A(long a, long b) => new Two { X = a, Y = a }; static Two B(long a, long b) => new Two { X = a, Y = b }; }
    class SecondDouble
    {
        static Doubles A(double a, double b, double c) => new Doubles { X = a, Y = b };
        static Doubles B(double a, double b, double c) => new Doubles { X = a, Y = c };
    }
    class MixedResult { static Mixed A(double a, double b) => new Mixed { D = a, L = 1 }; static Mixed B(double a, double b) => new Mixed { D = b, L = 1 }; }
    class ResultOfCall { static long A() => MakeTwo().X + 1; static long B() => MakeTwo().Y + 1; }
    class FieldOfReturnBuffer { static long A() => MakeThree(1).Y; static long B() => MakeThree(1).Z; }

    // Floating point
    class Quotient { static double A(double a, double b) => a / b; static double B(double a, double b) => b / a; }
    class Association { static double A(double a, double b, double c) => a + b + c; static double B(double a, double b, double c) => a + c + b; }
    class Fused
    {
        static double A(double a, double b, double c) => Math.FusedMultiplyAdd(a, b, c);
        static double B(double a, double b, double c) => Math.FusedMultiplyAdd(a, c, b);
    }
    class DoubleArguments { static double A(double a, double b) => Use(a, b); static double B(double a, double b) => Use(b, a); }
    class DoubleConstant { static double A(double a) => a * 1.5; static double B(double a) => a * 2.5; }
    class DoubleConstants { static double A(double a) => a * 1.5 + 2.5; static double B(double a) => a * 2.5 + 1.5; }
    class DoubleSpill
    {
        static double A(double a, double b) { Work(); return a - b; }
        static double B(double a, double b) { Work(); return b - a; }
    }

    // Switches and loops
    class SwitchTable
    {
        static int A(int k, int a) => k switch { 0 or 3 => a + 1, 1 or 4 => a * 7, 2 or 5 => -a, 6 => ~a, _ => 0 };
        static int B(int k, int a) => k switch { 0 or 4 => a + 1, 1 or 3 => a * 7, 2 or 5 => -a, 6 => ~a, _ => 0 };
    }
    class SwitchCase
    {
        static int A(int k, int a, int b) => k switch { 0 => a + 1, 1 => a * 7, 2 => -a, 3 => ~a, _ => 0 };
        static int B(int k, int a, int b) => k switch { 0 => a + 1, 1 => a * 7, 2 => -b, 3 => ~a, _ => 0 };
    }
    class Bound
    {
        static int A(int n, int m) { int s = 0; for (int i = 0; i < n; i++) s += i * m; return s; }
        static int B(int n, int m) { int s = 0; for (int i = 0; i < m; i++) s += i * n; return s; }
    }
    class Induction
    {
        static int A(int n) { int s = 0; for (int i = 0, j = 0; i < n; i++, j += 3) s = s * j + i; return s; }
        static int B(int n) { int s = 0; for (int i = 0, j = 0; i < n; i++, j += 3) s = s * i + j; return s; }
    }
    class ThirdIteration
    {
        static int A(int n, int x) { int a = x, b = x, c = x; while (n-- > 0) { a = b; b = c; c *= 3; } return a + c; }
        static int B(int n, int x) { int a = x, b = x, c = x; while (n-- > 0) { a = b; b = c; c *= 3; } return b + c; }
    }
    class HoistedLoad
    {
        static void A(Box b, ref int p, int n) { int x = b.X; do p += x; while (--n > 0); }
        static void B(Box b, ref int p, int n) { do p += b.X; while (--n > 0); }
    }

    // The same behaviour
    class SameIncrement
    {
        static int A(int[] v) { int s = 0; for (int i = 0; i < v.Length; i++) s += v[i]; return s; }
        static int B(int[] v) { int s = 0; for (int i = 0; i < v.Length; ++i) s += v[i]; return s; }
    }
    class SameInAnotherOrder
    {
        static int A(int a, int b) { int x = a * 7; int y = b >> 3; return (x ^ y) - (x & y); }
        static int B(int a, int b) { int y = b >> 3; int x = a * 7; return (x ^ y) - (x & y); }
    }
    class SameInOtherRegisters
    {
        static int A(int a, int b) { int x = a * 7, y = b * 11; Work(); return Use(x, y) + Use(y, x); }
        static int B(int a, int b) { int y = b * 11, x = a * 7; Work(); return Use(x, y) + Use(y, x); }
    }
    class SameInOtherSlots
    {
        static double A(double a, double b) { double x = a * a, y = b - a; Work(); return x / y; }
        static double B(double a, double b) { double y = b - a, x = a * a; Work(); return x / y; }
    }
    class SameLoop
    {
        static int A(int n) { int a = 1, b = 2; while (n-- > 0) { a += b; b ^= a; } return a; }
        static int B(int n) { int b = 2, a = 1; while (n-- > 0) { a += b; b ^= a; } return a; }
    }
}

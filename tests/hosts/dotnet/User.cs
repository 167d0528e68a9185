// A library that needs another, whose module initialiser must not run either.
namespace User;

public static class Calls
{
    public static int Get() => Hard.Precise.Get();

    public static int Alone() => 1;
}

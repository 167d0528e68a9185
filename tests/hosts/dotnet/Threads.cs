using System.Diagnostics;
using System.Text.Json;
using System.Text.RegularExpressions;

// Four threads that all need new code at once, in this process and in two children.
Process[] children = args.Length > 0
    ? []
    : [.. Enumerable.Range(0, 2).Select(_ => Process.Start(Environment.ProcessPath!, [typeof(Program).Assembly.Location, "child"]))];
Action[] jobs =
[
    () => JsonSerializer.Serialize(new Dictionary<string, int> { ["a"] = 1 }),
    () => new Regex("a+(b|c)*d").IsMatch("abd"),
    () => System.Xml.Linq.XDocument.Parse("<a b='c'/>").ToString(),
    () => System.Numerics.BigInteger.Pow(3, 999).ToString(),
];
List<Thread> threads = [.. jobs.Select(job => new Thread(() => job()))];
threads.ForEach(thread => thread.Start());
threads.ForEach(thread => thread.Join());
Array.ForEach(children, child => child.WaitForExit());
return 3;

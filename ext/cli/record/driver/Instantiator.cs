using System.Reflection;

namespace Jitsql;

/// <summary>
/// Chooses type arguments for generic methods and the methods of generic types. All classes share one compilation, and
/// each value type has its own. A parameter whose constraints rule out the wanted type gets a stand-in that meets them.
/// </summary>
internal sealed class Instantiator(Module module, Type[] named)
{
    private const int MostTries = 500;
    private const int MostCombinations = 64;

    private static readonly Type[] s_defaults = [typeof(int), typeof(string)];
    private static readonly Type[] s_commonTypes =
        [.. s_defaults, typeof(object), typeof(double), typeof(uint), typeof(byte), typeof(char), typeof(DayOfWeek)];

    private readonly Type[] _standIns = [.. named, .. s_commonTypes, .. ClosedTypesOf(module, [.. named, .. s_commonTypes])];

    /// <summary>Those of its type, then its own; for a definition, the parameters.</summary>
    public static Type[] TypeArgumentsOf(MethodBase method) =>
        [.. method.DeclaringType?.GetGenericArguments() ?? [], .. method.IsGenericMethod ? method.GetGenericArguments() : []];

    /// <summary>One for each compilation; the method itself if it is not generic.</summary>
    public List<MethodBase> InstancesOf(MethodBase method)
    {
        Type[] parameters = TypeArgumentsOf(method);
        if (parameters.Length == 0)
        {
            return [method];
        }

        IEnumerable<MethodBase?> instances = Combinations(Array.ConvertAll(parameters, _ => named))
            .Take(MostCombinations)
            .Select(arguments => TryClose(method, arguments))
            .Concat((named.Length > 0 ? named : s_defaults).Select(wanted => CloseNear(method, parameters, wanted)));
        return instances.OfType<MethodBase>().DistinctBy(instance => string.Join(',', TypeArgumentsOf(instance).Select(SharedForm))).ToList();
    }

    private MethodBase? CloseNear(MethodBase method, Type[] parameters, Type wanted)
    {
        Type[] preferred = [wanted, .. _standIns.OrderBy(type => type.IsValueType != wanted.IsValueType)];
        Type[][] choices = Array.ConvertAll(parameters, parameter => preferred
            .Concat(parameter.GetGenericParameterConstraints().Select(constraint => Substitute(constraint, wanted)).OfType<Type>())
            .Where(type => MayFit(parameter, type))
            .Distinct()
            .ToArray());
        return Combinations(choices).Take(MostTries).Select(arguments => TryClose(method, arguments)).FirstOrDefault(closed => closed is not null);
    }

    // Spares most of the tries that would fail. The runtime has the last word.
    private static bool MayFit(Type parameter, Type type)
    {
        GenericParameterAttributes needs = parameter.GenericParameterAttributes;
        return !needs.HasFlag(type.IsValueType ? GenericParameterAttributes.ReferenceTypeConstraint : GenericParameterAttributes.NotNullableValueTypeConstraint)
            && parameter.GetGenericParameterConstraints().All(constraint =>
                !constraint.ContainsGenericParameters ? constraint.IsAssignableFrom(type)
                : !constraint.IsGenericType || AncestorsOf(type).Any(constraint.HasSameMetadataDefinitionAs));
    }

    private static IEnumerable<Type> AncestorsOf(Type type) =>
        [type, .. type.GetInterfaces(), .. type.BaseType is null ? [] : AncestorsOf(type.BaseType)];

    private static MethodBase? TryClose(MethodBase method, Type[] arguments)
    {
        try
        {
            int ofType = method.DeclaringType?.GetGenericArguments().Length ?? 0;
            if (ofType > 0)
            {
                method = (MethodBase)method.DeclaringType!.MakeGenericType(arguments[..ofType]).GetMemberWithSameMetadataDefinitionAs(method);
            }

            return ofType < arguments.Length ? ((MethodInfo)method).MakeGenericMethod(arguments[ofType..]) : method;
        }
        catch (SystemException) // a broken constraint has several kinds
        {
            return null;
        }
    }

    private static IEnumerable<Type[]> Combinations(Type[][] choices) =>
        choices.Any(types => types.Length == 0) ? []
        : choices.Aggregate<Type[], IEnumerable<Type[]>>([[]], (heads, types) => heads.SelectMany(head => types.Select(type => (Type[])[.. head, type])));

    private static string SharedForm(Type type) =>
        type.IsValueType ? $"{type.Module.ModuleVersionId}:{type.MetadataToken}[{string.Join(',', type.GenericTypeArguments.Select(SharedForm))}]" : "class";

    // A generic one, such as an operator over T, stands in over each of the arguments.
    private static IEnumerable<Type> ClosedTypesOf(Module module, Type[] arguments) =>
        LoadableTypesOf(module)
            .Where(type => !type.IsByRefLike && !(type.IsAbstract && type.IsSealed))
            .SelectMany(type => type.IsGenericTypeDefinition ? arguments.Select(argument => Substitute(type, argument)).OfType<Type>() : [type]);

    /// <summary>The type with the argument for each of its parameters, if that is allowed.</summary>
    private static Type? Substitute(Type type, Type argument)
    {
        try
        {
            if (type.IsGenericParameter)
            {
                return MayFit(type, argument) ? argument : null;
            }

            if (!type.ContainsGenericParameters || !type.IsGenericType)
            {
                return type.ContainsGenericParameters ? null : type;
            }

            Type[] parts = type.GetGenericArguments();
            Type[] closed = [.. parts.Select(part => Substitute(part, argument)).OfType<Type>()];
            return closed.Length == parts.Length ? type.GetGenericTypeDefinition().MakeGenericType(closed) : null;
        }
        catch (SystemException)
        {
            return null;
        }
    }

    private static IEnumerable<Type> LoadableTypesOf(Module module)
    {
        try
        {
            return module.GetTypes();
        }
        catch (ReflectionTypeLoadException e)
        {
            return e.Types.OfType<Type>();
        }
    }
}

package ingot.fleet.syntax;

import ingot.fleet.SourceLocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values that a field accepts, and how to read them. */
public sealed interface Type<T>
        permits Type.Leaf,
                Type.ListOf,
                Type.OneOrList,
                Type.MapOf,
                Type.Named,
                Type.Either,
                Type.Located,
                Type.Ignored,
                Type.Refused,
                Struct {
    /**
     * Returns as much of the value as could be read, or null if none could. Mistakes go to {@code problems}.
     *
     * @param path the name that messages use for the value, such as {@code spec.bmc.address}
     */
    @Nullable
    T read(Node node, String path, SourceLocation place, DocumentProblems problems);

    /** A type that is written as one scalar. */
    sealed interface Leaf<T> extends Type<T> {
        /** Returns the value, or throws an {@link InvalidValue} whose message is worded to follow the field's name. */
        T parse(String text);

        @Override
        default @Nullable T read(Node node, String path, SourceLocation place, DocumentProblems problems) {
            try {
                if (!(node instanceof Node.Scalar scalar)) {
                    throw new InvalidValue(
                            "must be one value, not a list or a mapping; check the indentation and quotes");
                }
                if (scalar.blank()) throw new InvalidValue("has no value; give one, or remove it");
                return parse(scalar.text().strip());
            } catch (InvalidValue e) {
                problems.error(place, path + " " + e.why);
                return null;
            }
        }
    }

    record Text<T>(Function<String, T> parser) implements Leaf<T> {
        @Override
        public T parse(String text) {
            return parser.apply(text);
        }
    }

    record Flag() implements Leaf<Boolean> {
        @Override
        public Boolean parse(String text) {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "true", "yes", "on" -> true;
                case "false", "no", "off" -> false;
                default -> throw new InvalidValue(Spelling.cantBe(text) + "; write true or false");
            };
        }
    }

    record Whole(int min) implements Leaf<Integer> {
        // Leading zeros are refused, because other YAML readers take 010 for eight.
        private static final Pattern DIGITS = Pattern.compile("0|[1-9][0-9]{0,9}");

        @Override
        public Integer parse(String text) {
            long number = DIGITS.matcher(text).matches() ? Long.parseLong(text) : -1;
            if (number < min || number > Integer.MAX_VALUE) {
                throw new InvalidValue("%s; write a whole number from %d to %d, without leading zeros"
                        .formatted(Spelling.cantBe(text), min, Integer.MAX_VALUE));
            }
            return (int) number;
        }
    }

    /** A constant of an enum, written as its name in upper or lower case, with '-' for '_'. */
    record Choice<E extends Enum<E>>(List<E> constants) implements Leaf<E> {
        public static <E extends Enum<E>> Choice<E> of(Class<E> type) {
            return new Choice<>(List.of(type.getEnumConstants()));
        }

        @Override
        public E parse(String text) {
            for (E constant : constants) {
                if (word(constant).equalsIgnoreCase(text)) return constant;
            }
            String words = constants.stream().map(Choice::word).collect(Collectors.joining(", "));
            throw new InvalidValue(Spelling.cantBe(text) + "; write one of " + words);
        }

        public static String word(Enum<?> constant) {
            return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    record ListOf<T>(Type<T> item) implements Type<List<T>> {
        @Override
        public @Nullable List<T> read(Node node, String path, SourceLocation place, DocumentProblems problems) {
            if (!(node instanceof Node.Sequence sequence)) {
                problems.error(place, path + " must be a list; put it in [ ], or start each item with '- '");
                return null;
            }
            List<T> items = new ArrayList<>();
            int index = 0;
            for (Node each : sequence.items()) {
                T value = item.read(
                        each, path + "[" + index++ + "]", new SourceLocation(place.file(), each.line()), problems);
                if (value != null) items.add(value);
            }
            return List.copyOf(items);
        }
    }

    /** A list that may be written as its only item. */
    record OneOrList<T>(Type<T> item) implements Type<List<T>> {
        @Override
        public @Nullable List<T> read(Node node, String path, SourceLocation place, DocumentProblems problems) {
            if (node instanceof Node.Sequence sequence) {
                List<T> items = new ListOf<>(item).read(node, path, place, problems);
                // The number of values matters, so a list that has lost one must not be checked any further.
                return items != null && items.size() == sequence.items().size() ? items : null;
            }
            T only = item.read(node, path, place, problems);
            return only == null ? null : List.of(only);
        }
    }

    /** A mapping from freely chosen keys to text. Setting a key to null removes the value that a default gave it. */
    record MapOf(UnaryOperator<String> key, UnaryOperator<String> value) implements Type<Values> {
        @Override
        public @Nullable Values read(Node node, String path, SourceLocation place, DocumentProblems problems) {
            if (!(node instanceof Node.Mapping mapping)) {
                problems.error(place, path + " must be a mapping; write it like {KEY: VALUE}");
                return null;
            }
            Map<String, Values.Slot> slots = new HashMap<>();
            mapping.entries().forEach((name, entry) -> {
                SourceLocation at = new SourceLocation(place.file(), entry.line());
                try {
                    if (!(entry.value() instanceof Node.Scalar scalar)) {
                        throw new InvalidValue(
                                "has a list or a mapping under " + Spelling.quote(name) + "; give one value");
                    }
                    slots.put(
                            key.apply(name),
                            new Values.Slot(at, scalar.saysNull() ? null : value.apply(scalar.text()), false));
                } catch (InvalidValue e) {
                    problems.error(at, path + " " + e.why);
                }
            });
            return new Values(place, slots);
        }
    }

    /** A mapping from freely chosen names to sections. Setting a name to null removes a default's section. */
    record Named(UnaryOperator<String> name, Struct each) implements Type<Values> {
        @Override
        public @Nullable Values read(Node node, String path, SourceLocation place, DocumentProblems problems) {
            if (!(node instanceof Node.Mapping mapping)) {
                problems.error(place, path + " must be a mapping; write it like {NAME: {KEY: VALUE}}");
                return null;
            }
            Map<String, Values.Slot> slots = new HashMap<>();
            mapping.entries().forEach((key, entry) -> {
                SourceLocation at = new SourceLocation(place.file(), entry.line());
                try {
                    Field<Values> field = Field.optional(name.apply(key), each, "An entry of " + path + ".");
                    Struct.slot(field, entry.value(), path + ".", at, problems, slots);
                } catch (InvalidValue e) {
                    problems.error(at, path + " " + e.why);
                }
            });
            return new Values(place, slots);
        }
    }

    /** A value that is written either as one scalar, or as a mapping from which {@code build} makes it. */
    record Either<T>(Leaf<T> brief, Struct full, Function<Values, T> build) implements Type<T> {
        @Override
        public @Nullable T read(Node node, String path, SourceLocation place, DocumentProblems problems) {
            if (!(node instanceof Node.Mapping mapping)) return brief.read(node, path, place, problems);
            Values values = full.read(mapping, path + ".", place, problems);
            boolean whole =
                    full.fields().values().stream().allMatch(field -> !field.required() || values.get(field) != null);
            return whole ? build.apply(values) : null;
        }
    }

    /** A value that keeps its file and line, because it is checked later. */
    record Located<V, T>(Type<V> value, BiFunction<V, SourceLocation, T> build) implements Type<T> {
        @Override
        public @Nullable T read(Node node, String path, SourceLocation place, DocumentProblems problems) {
            V read = value.read(node, path, place, problems);
            return read == null ? null : build.apply(read, place);
        }
    }

    /** A value that ingot does not look at, because it is meant for people and other tools. */
    record Ignored() implements Type<Node> {
        @Override
        public Node read(Node node, String path, SourceLocation place, DocumentProblems problems) {
            return node;
        }
    }

    /** The type of a field that exists elsewhere but is not allowed here. */
    record Refused(String why) implements Type<Node> {
        @Override
        public @Nullable Node read(Node node, String path, SourceLocation place, DocumentProblems problems) {
            problems.error(place, path + " " + why);
            return null;
        }
    }
}

package ingot.fleet.template;

import com.samskivert.mustache.DefaultCollector;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import ingot.fleet.Host;
import ingot.fleet.syntax.InvalidValue;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Renders a text with Mustache tags to a draft, which has a mark in place of each operator's value. */
final class MustacheText {
    private static final Set<String> OFF = Set.of("", "false", "no", "off");
    private static final Mustache.Compiler COMPILER = Mustache.compiler()
            .escapeHTML(false)
            .strictSections(true)
            .withFormatter(value -> value instanceof Tag tag ? tag.marks().add(tag.name()) : value.toString())
            .withCollector(new DefaultCollector() {
                @Override
                public @Nullable Iterator<?> toIterator(Object value) {
                    return value instanceof Tag tag ? tag.asSection() : super.toIterator(value);
                }
            });

    private record Tag(String name, Marks marks) {
        Iterator<?> asSection() {
            boolean off = OFF.contains(marks.read(name).toLowerCase(Locale.ROOT));
            return (off ? List.of() : List.of(true)).iterator();
        }
    }

    private final Template template;
    private final Set<String> names;

    /** Checks the text by itself. Throws an {@link InvalidValue} with the text's line if it can't be used. */
    MustacheText(String text, boolean jinja) {
        try {
            template = jinja && !text.contains("{{=")
                    ? COMPILER.withDelims(Jinja.OWN_DELIMITERS).compile(Jinja.withOwnDelimiters(text))
                    : COMPILER.compile(text);
        } catch (MustacheException | IndexOutOfBoundsException e) {
            throw new InvalidValue(
                    "not a valid Mustache template; close each tag and section, or, " + TagChecks.LITERAL_BRACES);
        }
        var tags = new TagChecks(text);
        template.visit(tags);
        names = tags.names;
    }

    /** Returns the host's draft, or throws an {@link InvalidValue} if the host lacks a value that is needed. */
    String draft(Host host, Marks marks) {
        Map<String, @Nullable Object> values = new HashMap<>();
        for (String name : names) {
            if (TagChecks.isOperators(name)) values.put(name, marks.has(name) ? new Tag(name, marks) : null);
            else values.put(name, BuiltIns.value(name, host));
        }
        try {
            return template.execute(values);
        } catch (MustacheException.Context e) {
            String where = TagChecks.isOperators(e.key) ? " in spec." + e.key.substring(0, e.key.indexOf('.')) : "";
            throw new InvalidValue(
                    e.lineNo,
                    "{{%1$s}} has no value; declare it%2$s, or put this part between {{#%1$s}} and {{/%1$s}}"
                            .formatted(e.key, where));
        }
    }
}

package ingot.fleet.template;

import static ingot.fleet.TemplateValues.LABELS;
import static ingot.fleet.TemplateValues.SECRETS;
import static ingot.fleet.TemplateValues.VARS;

import com.samskivert.mustache.Mustache;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects a template's tags, and allows only ingot's own, so that it can neither call Java methods nor load files. */
final class TagChecks implements Mustache.Visitor {
    static final String LITERAL_BRACES = "to keep {{ as text, change the delimiters first with {{=<% %>=}}";

    private static final int MAX_SECTIONS = 200;
    private static final Pattern OPERATORS =
            Pattern.compile("vars\\.[\\w-]+|labels\\.[\\w./-]+|secrets\\.[\\w-]+\\.[\\w./-]+");

    final Set<String> names = new HashSet<>();
    private final String text;
    private int sections;

    TagChecks(String text) {
        this.text = text;
    }

    /** Whether the name has the prefix of a variable, a label or a secret. */
    static boolean isOperators(String name) {
        return name.startsWith(VARS) || name.startsWith(LABELS) || name.startsWith(SECRETS);
    }

    @Override
    public void visitText(String literal) {}

    @Override
    public void visitVariable(String name) {
        names.add(name);
        if (BuiltIns.names().contains(name) || OPERATORS.matcher(name).matches()) return;
        throw new InvalidValue(lineOf(name), "unknown variable " + Spelling.quote(name) + "; " + fix(name));
    }

    private static String fix(String name) {
        String operators = "vars.NAME, labels.KEY or secrets.NAME.KEY";
        if (isOperators(name)) return "write " + operators;
        int rest = name.indexOf('.') + 1;
        String meant = rest > 1
                ? Spelling.nearest(name.substring(0, rest), List.of(VARS, LABELS, SECRETS))
                : Spelling.nearest(name, BuiltIns.names());
        return meant != null
                ? "did you mean " + Spelling.quote(rest > 1 ? meant + name.substring(rest) : meant) + "?"
                : "use one of " + String.join(", ", BuiltIns.names()) + ", " + operators + ", or, " + LITERAL_BRACES;
    }

    @Override
    public boolean visitSection(String name) {
        visitVariable(name);
        if (name.startsWith(SECRETS))
            throw new InvalidValue(
                    lineOf(name), "a section can't depend on a secret, which only the daemon knows; use a variable");
        if (++sections > MAX_SECTIONS)
            throw new InvalidValue("the template has more than " + MAX_SECTIONS + " sections; use several profiles");
        return true;
    }

    @Override
    public boolean visitInvertedSection(String name) {
        return visitSection(name);
    }

    @Override
    public boolean visitInclude(String name) {
        throw new InvalidValue(lineOf(name), "a template can't include or extend another; put the text in this file");
    }

    @Override
    public boolean visitParent(String name) {
        return visitInclude(name);
    }

    @Override
    public boolean visitBlock(String name) {
        return visitInclude(name);
    }

    /** Returns the line of the first tag with that name, by searching the text. Mustache gives a visitor no lines. */
    private int lineOf(String name) {
        Matcher tag = Pattern.compile("\\{\\{[#^&><$]?\\s*+" + Pattern.quote(name) + "\\s*+}}")
                .matcher(text);
        return tag.find() ? (int) text.substring(0, tag.end()).lines().count() : 1;
    }
}

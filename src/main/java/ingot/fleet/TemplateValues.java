package ingot.fleet;

import java.util.Collections;
import java.util.SortedMap;
import java.util.SortedSet;

/**
 * What a Profile's template reads for one host, apart from the built-in variables. A value that the template doesn't
 * read is left out, so that changing it reinstalls nothing.
 *
 * @param values the variables and labels by their tags, such as {@code vars.role}
 * @param secrets the tags of the secrets, such as {@code secrets.k3s.token}
 */
public record TemplateValues(SortedMap<String, String> values, SortedSet<String> secrets) {
    public static final TemplateValues NONE =
            new TemplateValues(Collections.emptySortedMap(), Collections.emptySortedSet());

    public static final String VARS = "vars.";
    public static final String LABELS = "labels.";
    public static final String SECRETS = "secrets.";

    /** Returns the name of the Secret in a tag. The name ends at the first dot, because keys often have dots. */
    public static String secretName(String tag) {
        return tag.split("\\.", 3)[1];
    }

    public static String secretKey(String tag) {
        return tag.split("\\.", 3)[2];
    }
}

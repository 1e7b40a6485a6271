package ingot.fleet.kinds;

import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and checks the field {@code installerArgs} of a Host or a Profile. */
final class InstallerArgs {
    /** A kernel's command line and an ISO's settings take 2,048 bytes, for both documents and ingot's own arguments. */
    private static final int MOST_CHARACTERS = 512;

    /** These characters mean nothing to iPXE or GRUB, so an argument can't change their scripts. */
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9][\\w.,:=/+@%-]*");

    static final Field<List<String>> FIELD = Field.optional(
            "installerArgs",
            new Type.ListOf<>(new Type.Text<>(InstallerArgs::argument)),
            "Arguments for the installer's kernel, such as console=ttyS1,115200. They don't reach the installed system.");

    private InstallerArgs() {}

    private static String argument(String text) {
        if (!PLAIN.matcher(text).matches())
            throw new InvalidValue(Spelling.cantBe(text)
                    + "; write each argument as an item of its own, in letters, digits and _ . , : = / + @ % -");
        if (text.startsWith("ingot.") || nameOf(text).equals("initrd"))
            throw new InvalidValue(Spelling.cantBe(text) + ", since ingot sets that itself; remove it");
        return text;
    }

    static void check(Values spec, DocumentProblems problems) {
        if (String.join(" ", in(spec)).length() > MOST_CHARACTERS)
            problems.error(
                    spec.placeOf(FIELD), "installerArgs has more than " + MOST_CHARACTERS + " characters; shorten it");
    }

    /** Returns the Profile's arguments and then the Host's. A Host's argument replaces those of the same name. */
    static List<String> of(Values host, @Nullable Values profile) {
        List<String> own = in(host);
        if (profile == null) return own;
        Set<String> names = own.stream().map(InstallerArgs::nameOf).collect(Collectors.toSet());
        return Stream.concat(in(profile).stream().filter(argument -> !names.contains(nameOf(argument))), own.stream())
                .toList();
    }

    /**
     * Returns the arguments. In a list in brackets, YAML splits {@code console=ttyS1,115200} at the comma, so a number
     * that follows a value is put back.
     */
    private static List<String> in(Values spec) {
        List<String> arguments = new ArrayList<>();
        for (String item : spec.get(FIELD, List.of())) {
            int last = arguments.size() - 1;
            if (last >= 0 && arguments.get(last).contains("=") && item.matches("\\d[^=]*"))
                arguments.set(last, arguments.get(last) + "," + item);
            else arguments.add(item);
        }
        return List.copyOf(arguments);
    }

    private static String nameOf(String argument) {
        return argument.split("=", 2)[0];
    }
}

package ingot.fleet.read;

import static java.util.Objects.requireNonNullElse;

import ingot.fleet.SourceLocation;
import ingot.fleet.kinds.FleetFields;
import ingot.fleet.kinds.Schema;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.Spelling;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Guesses what a document that can't be parsed was meant to declare, by searching its text. The scan errs towards
 * finding too much, since the only effect is that hosts are left alone.
 *
 * @param claimed whether the text has an {@code apiVersion} that is ingot's, or nearly
 * @param kinds the kinds that the text seems to declare; empty if it clearly belongs to another program
 * @param identities the values of the keys {@code bootMac}, {@code mac} and {@code address}
 */
record BrokenFileScan(boolean claimed, List<Kind> kinds, List<String> names, Set<String> identities) {
    private static final Pattern COMMENT = Pattern.compile("(?m)(^|[ \t])#.*");
    private static final Pattern PAIR = Pattern.compile(
            "(?i)\\b(apiVersion|kind|name|bootMac|mac|address)[\"']?[\\h:=]++[\"']?([^\\s\\h\"',{}]++)|\\b(metadata|hostDefaults)\\b");
    private static final Pattern OUR_NAME = Pattern.compile("(?i)\\bingot");
    private static final Pattern FLEET_KEY = Pattern.compile(
            "\\b(" + String.join("|", FleetFields.STRUCT.fields().keySet()) + ")\\b");
    private static final Pattern FLEET_FILE = Pattern.compile("(?is)(.*/)?fleet\\.ya?ml");

    static BrokenFileScan of(String path, String text) {
        boolean claimed = false;
        boolean foreign = false;
        boolean defaults = false;
        boolean nameDue = true;
        List<Kind> kinds = new ArrayList<>();
        List<String> names = new ArrayList<>();
        Set<String> identities = new LinkedHashSet<>();
        // UTF-16 without a byte order mark has a NUL beside each letter.
        String code = COMMENT.matcher(text.replace("\0", "")).replaceAll("");
        Matcher pair = PAIR.matcher(code);
        while (pair.find()) {
            String value = requireNonNullElse(pair.group(2), "");
            switch (requireNonNullElse(pair.group(1), pair.group(3)).toLowerCase(Locale.ROOT)) {
                case "apiversion" -> {
                    claimed |= resemblesIngot(value);
                    foreign |= value.contains("/") && !resemblesIngot(value);
                }
                case "kind" -> Optional.ofNullable(Kind.near(value)).ifPresent(kinds::add);
                case "metadata" -> nameDue = true;
                case "hostdefaults" -> defaults = true;
                case "name" -> {
                    if (nameDue) names.add(value);
                    nameDue = false;
                }
                default -> identities.add(value);
            }
        }
        if (foreign && !claimed) return new BrokenFileScan(false, List.of(), List.of(), Set.of());
        boolean likeFleet = FLEET_FILE.matcher(path).matches()
                || (claimed && FLEET_KEY.matcher(code).find());
        if ((kinds.isEmpty() && likeFleet) || (defaults && !kinds.contains(Kind.FLEET))) {
            kinds.add(Kind.FLEET);
        }
        return new BrokenFileScan(claimed, kinds, names, identities);
    }

    static boolean resemblesIngot(String apiVersion) {
        return mentionsIngot(apiVersion) || Spelling.nearest(apiVersion, List.of(Schema.API_VERSION)) != null;
    }

    static boolean mentionsIngot(String text) {
        return OUR_NAME.matcher(text).find();
    }

    /** Returns an invalid placeholder for each document that was found. All share the problems that say why. */
    List<Document> documents(SourceLocation place, DocumentProblems problems) {
        // A missing '---' joins several documents. If names and kinds don't pair up, any name may be of any kind.
        Map<Kind, Set<String>> declared = new EnumMap<>(Kind.class);
        for (int i = 0; i < kinds.size(); i++) {
            boolean first = !declared.containsKey(kinds.get(i));
            Set<String> ofKind = declared.computeIfAbsent(kinds.get(i), kind -> new LinkedHashSet<>());
            if (kinds.size() == names.size()) {
                ofKind.add(names.get(i));
            } else if (first) {
                ofKind.addAll(names);
            }
        }
        List<Document> documents = new ArrayList<>();
        declared.forEach((kind, all) -> {
            List<String> usable = all.stream()
                    .filter(name -> kind == Kind.PROFILE || Formats.isHostName(name))
                    .limit(kind == Kind.FLEET ? 1 : Long.MAX_VALUE)
                    .toList();
            if (usable.isEmpty()) documents.add(new Document(kind, place, null, place, null, problems));
            for (String name : usable) documents.add(new Document(kind, place, name, place, null, problems));
        });
        return documents;
    }
}

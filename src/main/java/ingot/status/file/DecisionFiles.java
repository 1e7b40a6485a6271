package ingot.status.file;

import ingot.fleet.Answer;
import ingot.fleet.Exclusion;
import ingot.status.Reason;
import ingot.status.host.Stage;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the Exclusions, Answers and Confirmations that the daemon and the commands commit. */
public final class DecisionFiles {
    public static final String EXCLUSIONS = "exclusions/";
    public static final String ANSWERS = "answers/";

    private DecisionFiles() {}

    record Document(String apiVersion, String kind, Map<String, String> metadata, Object spec) {}

    record ExclusionSpec(
            int formatVersion,
            @Nullable String stage,
            @Nullable String reason,
            @Nullable String evidence,
            @Nullable String time) {}

    record AnswerSpec(Answer.Choice action, String time) {}

    record ConfirmationSpec(String digest, String note) {}

    public static String exclusionPath(String host) {
        return EXCLUSIONS + host + ".yaml";
    }

    public static String exclusion(String host, @Nullable Stage stage, Reason reason, String evidence, Instant time) {
        return exclusion(
                host,
                stage == null ? null : StatusYaml.JSON.valueToTree(stage).asText(),
                reason.toString(),
                evidence,
                time.toString());
    }

    /** Returns whether the text is that exclusion as ingot writes it, with nothing added. */
    public static boolean isOnly(Exclusion filed, String text) {
        return text.equals(exclusion(filed.host(), filed.stage(), filed.reason(), filed.evidence(), filed.time()));
    }

    private static String exclusion(
            String host,
            @Nullable String stage,
            @Nullable String reason,
            @Nullable String evidence,
            @Nullable String time) {
        return "# ingot leaves this host untouched. Delete this file to readmit it.\n"
                + document("Exclusion", host, new ExclusionSpec(1, stage, reason, evidence, time));
    }

    public static String answerPath(String host) {
        return ANSWERS + host + ".yaml";
    }

    public static String answer(String host, Answer.Choice action, Instant time) {
        return document("Answer", host, new AnswerSpec(action, time.toString()));
    }

    /** Returns the Answer that asks the daemon to drop the record with that digest. */
    public static String forgetting(String host, String record) {
        return "# The daemon drops the record of this removed host, and then deletes this file.\n"
                + document("Answer", host, new AnswerSpec(Answer.Choice.FORGET, record));
    }

    public static String confirmationPath(String digest) {
        return "confirmations/" + shortened(digest) + ".yaml";
    }

    public static String confirmation(String digest, String note) {
        return "# It works once, and may be deleted afterwards.\n"
                + document("Confirmation", "confirm-" + shortened(digest), new ConfirmationSpec(digest, note));
    }

    private static String shortened(String digest) {
        return digest.substring(digest.length() - 12);
    }

    private static String document(String kind, String name, Object spec) {
        return StatusYaml.write(new Document("ingot/v1", kind, Map.of("name", name), spec));
    }
}

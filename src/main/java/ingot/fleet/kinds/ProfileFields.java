package ingot.fleet.kinds;

import static ingot.fleet.kinds.FieldTypes.LINE;
import static ingot.fleet.syntax.Field.optional;
import static ingot.fleet.syntax.Field.required;

import ingot.fleet.Profile;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Type.Choice;
import ingot.fleet.syntax.Type.ListOf;
import ingot.fleet.syntax.Type.Text;
import ingot.fleet.syntax.UrlFormats;
import ingot.fleet.syntax.Values;
import java.net.URL;
import java.util.List;

/** The fields of a Profile's {@code spec}. */
public final class ProfileFields {
    static final Field<String> URL =
            required("url", new Text<>(UrlFormats::download), "An http, https or file URL, without a login.");
    static final Field<String> CHECKSUM = required(
            "checksum", new Text<>(Formats::checksum), "A SHA-256 or SHA-512 digest, or the URL of a checksum file.");
    static final Field<Values> IMAGE = required("image", Struct.of(URL, CHECKSUM), "The disk image.");
    static final Field<List<String>> SSH_KEYS =
            optional("sshKeys", new ListOf<>(new Text<>(Formats::sshKey)), "Public SSH keys, one line each.");
    public static final Field<String> USER_DATA =
            optional("userData", LINE, "The file of a cloud-init template, relative to this file.");
    public static final Field<String> IGNITION = optional(
            "ignition",
            LINE,
            "In place of userData: the file of an Ignition template in JSON, for Flatcar or Fedora CoreOS.");
    static final Field<Profile.OnChange> ON_CHANGE = optional(
            "onChange",
            Choice.of(Profile.OnChange.class),
            "When the profile changes, hold leaves installed hosts alone, and rolling WIPES and reinstalls them"
                    + " in turn.");
    static final Field<Integer> MAX_UNAVAILABLE = optional(
            "maxUnavailable", new Type.Whole(1), "How many of its hosts outside clusters may be down in a roll.");

    public static final Struct STRUCT = Struct.of(
            IMAGE,
            SSH_KEYS,
            USER_DATA,
            HardwareSpecReader.REQUIRES,
            HardwareSpecReader.BIOS,
            HardwareSpecReader.BURN_IN,
            FirmwareReader.FIELD,
            InstallerArgs.FIELD,
            ON_CHANGE,
            MAX_UNAVAILABLE,
            IGNITION,
            TemplateVars.FIELD);

    private ProfileFields() {}
}

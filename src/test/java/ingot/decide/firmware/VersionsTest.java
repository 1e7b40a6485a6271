package ingot.decide.firmware;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each version that a BMC shows here is spelt as in the recording of that vendor's BMC. */
class VersionsTest {
    enum Declared {
        SAME,
        NEWER,
        /** The update needs a confirmation on every host. */
        MAY_BE_OLDER
    }

    @ParameterizedTest(name = "{0} shows {1}, and {2} is {3}")
    @CsvSource(delimiter = '|', textBlock = """
            Dell's BIOS        | 1.13.2                  | 1.13.2                  | SAME
            Dell's BIOS        | 1.13.2                  | v1.13.2                 | SAME
            Dell's BIOS        | 1.13.2                  | 1.14.1                  | NEWER
            Dell's BIOS        | 1.13.2                  | 1.13.10                 | NEWER
            Dell's BIOS        | 1.13.2                  | 1.9.2                   | MAY_BE_OLDER
            Dell's BIOS        | 1.13.2                  | 1.13                    | MAY_BE_OLDER
            iDRAC              | 7.10.30.00              | 7.10.30.00              | SAME
            iDRAC              | 7.10.30.00              | 7.10.30.05              | NEWER
            iDRAC              | 7.10.30.00              | 7.00.60.00              | MAY_BE_OLDER
            iDRAC              | 7.10.30.00              | 7.10.30.0               | MAY_BE_OLDER
            iDRAC              | 7.10.30.00              | 7.20                    | MAY_BE_OLDER
            HPE's BIOS         | A42 v2.60 (08/11/2022)  | A42 v2.60 (08/11/2022)  | SAME
            HPE's BIOS         | A42 v2.60 (08/11/2022)  | 2.60                    | SAME
            HPE's BIOS         | A42 v2.60 (08/11/2022)  | 2.80                    | NEWER
            HPE's BIOS         | A42 v2.60 (08/11/2022)  | A42 v2.80 (01/02/2023)  | NEWER
            HPE's BIOS         | A42 v2.60 (08/11/2022)  | A42 v2.56 (12/30/2021)  | MAY_BE_OLDER
            HPE's BIOS         | A42 v2.60 (08/11/2022)  | 2.6                     | MAY_BE_OLDER
            HPE's BIOS         | A42 v2.60 (08/11/2022)  | A42                     | MAY_BE_OLDER
            iLO                | iLO 5 v2.72             | 2.72                    | SAME
            iLO                | iLO 5 v2.72             | ilo 5 V2.72             | SAME
            iLO                | iLO 5 v2.72             | 3.01                    | NEWER
            iLO                | iLO 5 v2.72             | iLO 5 v2.78             | NEWER
            iLO                | iLO 5 v2.72             | 2.65                    | MAY_BE_OLDER
            iLO                | iLO 5 v2.72             | 5                       | MAY_BE_OLDER
            Lenovo's BIOS      | U8E122J                 | u8e122j                 | SAME
            Lenovo's BIOS      | U8E122J                 | U8E126J                 | NEWER
            Lenovo's BIOS      | U8E122J                 | U8E126I                 | MAY_BE_OLDER
            Lenovo's BIOS      | U8E122J                 | U8E118J                 | MAY_BE_OLDER
            XCC                | TGBT42S 2.83 2023-07-05 | 2.83                    | SAME
            XCC                | TGBT42S 2.83 2023-07-05 | 4.10                    | NEWER
            XCC                | TGBT42S 2.83 2023-07-05 | 1.90                    | MAY_BE_OLDER
            XCC                | TGBT42S 2.83 2023-07-05 | TGBT42S                 | MAY_BE_OLDER
            Supermicro's BIOS  | 1.2                     | 1.2                     | SAME
            Supermicro's BIOS  | 1.2                     | 2.0                     | NEWER
            Supermicro's BIOS  | 1.2                     | 1.2a                    | MAY_BE_OLDER
            Gigabyte's BIOS    | C27                     | C27                     | SAME
            Gigabyte's BIOS    | C27                     | C30                     | NEWER
            Gigabyte's BIOS    | C27                     | M30                     | MAY_BE_OLDER
            Gigabyte's BMC     | 12.84.13                | 12.84.17                | NEWER
            Huawei's BIOS      | 0.95                    | 1.09                    | NEWER
            Huawei's BIOS      | 0.95                    | 0.81                    | MAY_BE_OLDER
            Cray's BIOS        | ex425.bios-1.6.3        | ex425.bios-1.6.3        | SAME
            Cray's BIOS        | ex425.bios-1.6.3        | ex425.bios-1.7.0        | NEWER
            Cray's BIOS        | ex425.bios-1.6.3        | 1.6.3                   | MAY_BE_OLDER
            NVIDIA's BMC       | GB200Nvl-24.12-8        | GB200Nvl-25.01-1        | NEWER
            NVIDIA's BMC       | GB200Nvl-24.12-8        | GB200Nvl-24.09-12       | MAY_BE_OLDER
            The mockup's BIOS  | P79 v1.45 (12/06/2017)  | v1.45                   | SAME
            The mockup's BMC   | 1.45.455b66-rev4        | 1.45.455b66-rev5        | NEWER
            The mockup's BMC   | 1.45.455b66-rev4        | 1.45                    | MAY_BE_OLDER
            """, quoteCharacter = '"')
    void comparesADeclaredVersionWithTheOneShown(String part, String shown, String declared, Declared expected) {
        assertEquals(expected == Declared.SAME, Versions.same(shown, declared), part);
        assertEquals(expected == Declared.NEWER, Versions.isNewer(declared, shown), part);
    }

    @Test
    void aVersionThatIsNotShownMatchesNothing() {
        assertFalse(Versions.same(null, "1.0"));
    }

    @Test
    void twoWordsThatCouldBeTheVersionProveNoUpgrade() {
        assertFalse(Versions.isNewer("3.0", "1.5 2.7"));
    }

    @Test
    void aBareNumberIsNotComparedWithTheNameOfAProduct() {
        assertFalse(Versions.isNewer("6", "iLO 5 v7.10"));
    }
}

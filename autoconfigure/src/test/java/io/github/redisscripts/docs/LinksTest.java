package io.github.redisscripts.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {

    private static final Pattern RELATIVE_LINK = Pattern.compile("\\]\\((?!\\w+://)([^)#\\s]*)(?:#([^)\\s]+))?\\)");
    private static final Pattern CODE = Pattern.compile("(?s)```.*?```|`[^`\n]*`");

    @ParameterizedTest
    @MethodSource("io.github.redisscripts.docs.Pages#all")
    void eachRelativeLinkLeadsToAFileAndAHeading(Path page) throws IOException {
        String prose = CODE.matcher(Files.readString(page)).replaceAll("");

        assertThat(RELATIVE_LINK.matcher(prose).results()).allSatisfy(link -> {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(anchorsOf(target)).contains(link.group(2));
            }
        });
    }

    @Test
    void indexListsEveryPage() throws IOException {
        Path manual = Pages.ROOT.resolve("docs");
        Path index = manual.resolve("README.md");
        String text = Files.readString(index);

        assertThat(Pages.all())
                .filteredOn(page -> page.startsWith(manual) && !page.equals(index))
                .isNotEmpty()
                .allSatisfy(page -> assertThat(text).contains("](" + manual.relativize(page) + ")"));
    }

    private static List<String> anchorsOf(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.matches("#+ .*"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("^#+ |[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}

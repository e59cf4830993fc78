"""A paper's full text, from Europe PMC's search to the stored page."""

from pathlib import Path

from stair import CrawlOptions, Library
from tests.fake_sources import TOPIC, Hit, answer
from tests.servers import Reply

PAPER = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) Journal Archiving and Interchange DTD v1.2//EN"
  "JATS-archivearticle1.dtd">
<article xmlns:mml="http://www.w3.org/1998/Math/MathML" xmlns:xlink="http://www.w3.org/1999/xlink">
<?properties open_access?><front>
<journal-meta><journal-title-group><journal-title>Shore Biology</journal-title>
  </journal-title-group></journal-meta>
<article-meta><article-id pub-id-type="pmcid">7</article-id>
<title-group><article-title>Heat in tide pools and <italic>Patella</italic></article-title>
  </title-group>
<contrib-group><contrib><name><surname>Lee</surname><given-names>Ann</given-names></name></contrib>
  </contrib-group>
<pub-date><day>3</day><month>5</month><year>2024</year></pub-date>
<permissions><license xlink:href="https://creativecommons.org/licenses/by/4.0/">
  <license-p>Open access.</license-p></license></permissions>
<abstract><p>Limpets in tide pools bear more heat than those on bare rock.</p></abstract>
<kwd-group><kwd>thermal stress</kwd></kwd-group></article-meta></front>
<body><sec id="s1"><label>1.</label><title>Methods</title>
<p>Tide pools hold 10<sup>9</sup> cells a litre<sup><xref ref-type="bibr">4</xref></sup>, if
  <italic>t</italic> &lt; 30.</p>
<sec id="s2"><title>Model</title><p>The pools warm as <disp-formula><alternatives>
  <tex-math>\\documentclass{minimal}</tex-math>
  <mml:math><mml:mfrac><mml:mi>q</mml:mi><mml:mi>v</mml:mi></mml:mfrac></mml:math>
  </alternatives></disp-formula></p>
<list list-type="order"><list-item><p>Shade the pool.</p></list-item></list>
<table-wrap><label>Table 1</label><caption><p>Deaths by site.</p></caption><table>
  <thead><tr><th>Site</th><th>Dead</th></tr></thead>
  <tbody><tr><td>Arran</td><td>12</td></tr><tr><td>Mull</td><td>3</td></tr></tbody>
  </table></table-wrap></sec></sec></body>
<back><ref-list><ref><mixed-citation>Brown, Old Work.</mixed-citation></ref></ref-list></back>
</article>"""


def test_a_paper_is_stored_whole_with_its_credits_and_subjects(serve):
    path = "/europepmc/webservices/rest/PMC7/fullTextXML"
    server = serve({path: Reply(PAPER, content_type="application/xml")})
    spec = answer(server, "europepmc", [[Hit(server.url(path), TOPIC, "", ["Gastropoda"])]])
    library = Library()
    library.crawl(TOPIC, CrawlOptions(sources=[spec]))

    page = library.show(server.url(path)).page
    assert (page.title, page.author) == ("Heat in tide pools and Patella", "Ann Lee")
    assert (page.site_name, page.published) == ("Shore Biology", "2024-05-03")
    assert page.licence == "CC BY 4.0"
    assert set(page.tag_names) == {"Gastropoda", "thermal stress"}
    assert [(block.kind, block.text) for block in page.document.blocks] == [
        ("paragraph", "Limpets in tide pools bear more heat than those on bare rock."),
        ("heading", "Methods"),
        ("paragraph", "Tide pools hold 10^9 cells a litre, if t < 30."),
        ("heading", "Model"),
        ("paragraph", "The pools warm as"),
        ("formula", "q/v"),
        ("item", "Shade the pool."),
        ("paragraph", "Table 1 Deaths by site."),
        ("table", "Site | Dead\nArran | 12\nMull | 3"),
    ]
    assert page.document.headings(5) == ("Methods", "Model")


def test_a_paper_cannot_read_a_file_through_an_entity():
    Path("secret").write_text("swordfish")
    entity = f'.dtd" [<!ENTITY x SYSTEM "{Path("secret").absolute().as_uri()}">]>'
    Path("paper.nxml").write_text(PAPER.replace('.dtd">', entity).replace("bare", "&x; bare"))
    library = Library()
    library.add("paper.nxml")
    (hit,) = library.query("limpets").hits
    assert "swordfish" not in hit.page.text

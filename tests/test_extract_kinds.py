"""Pages whose content is not one run of prose, or is not where a reader sees it."""

import json

import pytest

from tests.pages import LINES, ONE, SITE, STORY, THREE, TWO, blocks, lines, read, texts

REPLIES = ["Wear boots, since the weed is slippery.", "Go an hour before the water is lowest."]
FOOTER = "<footer><p>The Shore Society is a charity.</p></footer>"


def each(markup, items=REPLIES):
    return "".join(markup.format(item, n=n) for n, item in enumerate(items))


@pytest.mark.parametrize(
    ("replies", "url"),
    [
        (each("<div class='answer'><div class='s-prose'><p>{}</p></div></div>"), "/a"),
        (each("<div itemprop='suggestedAnswer'>{}</div>"), "/a"),
        (
            "<div class='comments'><ul>"
            + each("<li class='comment'><span class='comment-copy'>{}</span></li>")
            + "</ul><form class='comment-form'>Add your own comment.</form></div>",
            "/questions/7/pools",
        ),
        (
            "<table class='comment-tree'>"
            + each(
                "<tr class='comtr'><td><table><tr><td></td><td><div><a href='/u'>ada</a></div>"
                "<div class='comment'><div class='commtext'>{}</div></div></table></td></tr>"
            )
            + "</table>",
            "/item?id=7",
        ),
        (each("<div class='post bg{n}'><div class='content'>{}</div></div>"), "/viewtopic.php?t=7"),
    ],
    ids=["answers", "microdata", "comments", "tables", "posts"],
)
def test_a_question_keeps_what_answers_it(replies, url):
    question = f"<div class='post question'><div class='text'>{STORY * 3}</div></div>"
    side = "<div><h4>Hot</h4><a href='/8'>Do crabs sleep in the winter months?</a></div>"
    page = f"<h1>Tide pools</h1><div>{question}{replies}</div>{side}{FOOTER}"
    assert lines(page, url=SITE + url) == [*LINES * 3, *REPLIES]


@pytest.mark.parametrize(
    ("name", "heading", "head"),
    [
        ("text", "<h2>2 Answers</h2>", ""),
        ("question-body", "", ""),
        ("text", "", '<script type=\'application/ld+json\'>{"@type": "QAPage"}</script>'),
    ],
)
def test_answers_that_have_no_name_are_known_by_the_page_around_them(name, heading, head):
    answers = f"<div>{heading}{each('<div><p>{}</p></div>')}</div>"
    page = f"<main><h1>Pools</h1><div class='{name}'>{STORY * 3}</div>{answers}</main>{FOOTER}"
    assert lines(page, head=head)[-2:] == REPLIES


@pytest.mark.parametrize(
    ("head", "kept"), [("", LINES), ("<meta property=og:type content=article>", [])]
)
def test_replies_to_a_short_post_are_kept_unless_it_is_an_article(head, kept):
    replies = each("<div class='comment'><p>{}</p></div>", LINES)
    post = f"<div class='body'><p>{ONE} {TWO} {THREE} {ONE}</p></div>"
    assert lines(f"<h1>Pools</h1>{post}<div id='comments'>{replies}</div>", head=head)[1:] == kept


@pytest.mark.parametrize(
    "ingredients",
    [
        "<div class='recipe-ingredients'><ul>{}</ul></div>",
        "<aside><h3>Ingredients</h3><ul>{}</ul></aside>",
        "<div><h2>What you need (for four)</h2><ul>{}</ul></div>",
        "<div class='sidebar'><ul itemprop='recipeIngredient'>{}</ul></div>",
        "<div><h2>Zutaten:</h2><div><ul>{}</ul></div></div>",
    ],
)
@pytest.mark.parametrize(
    "item",
    ["<li>{}</li>", "<li><input type='checkbox'><label>▢</label><label>{}</label></li>"],
)
def test_a_recipe_keeps_its_ingredients(ingredients, item):
    needed = ["2 kg mussels", "1 onion"]
    page = f"<h1>Tide pools</h1>{ingredients.format(each(item, needed))}<div>{STORY * 2}</div>"
    assert lines(page + FOOTER)[-8:] == [*needed, *LINES * 2]


@pytest.mark.parametrize(
    "html",
    [
        "<h3><button aria-controls='p'>When?</button></h3><div id='p' hidden><p>At dawn.</p></div>",
        "<button aria-expanded='false'>When?</button><div style='display:none'>At dawn.</div>",
        "<div><button data-bs-toggle='collapse' data-bs-target='#p'>When?</button></div>"
        "<div id='p' class='collapse'>At dawn.</div>",
        "<div role='button' aria-controls='p'>When?</div><div id='p' hidden>At dawn.</div>",
        "<h3>When?</h3><div class='faq-answer' style='display: none'>At dawn.</div>",
        "<h3>When?</h3><div hidden='until-found'>At dawn.</div>",
        "<dl><dt><button>When?</button></dt><dd hidden>At dawn.</dd></dl>",
        "<button class='accordion'>When?</button><div style='display:none'>At dawn.</div>",
        "<div class='faq'><div><p>When?</p><div style='display:none'>At dawn.</div></div></div>",
        "<details><summary>When?</summary>At dawn.</details>",
    ],
)
def test_a_folded_panel_is_read_under_its_title(html):
    menu = "<button aria-controls='m'>Go</button><div id='m' hidden><a href='/'>Home</a></div>"
    assert "\n".join(texts(f"{html}{menu}<div hidden>It failed.</div>")) == "When?\nAt dawn."


@pytest.mark.parametrize(
    "parts",
    [
        (
            "<div role=tablist>",
            "<button role=tab aria-controls=p{n}>{}</button>",
            "</div>",
            "<div role=tabpanel id=p{n} hidden><pre>{}()</pre></div>",
        ),
        (
            "<ul class='nav nav-tabs'>",
            "<li><a data-toggle=tab href='#p{n}'>{}</a></li>",
            "</ul><div class=tab-content>",
            "<div class=tab-pane id=p{n}><pre>{}()</pre></div>",
        ),
        (
            "<ul role=tablist>",
            "<li role=tab>{}</li>",
            "</ul><div>",
            "<div role=tabpanel hidden><pre>{}()</pre></div>",
        ),
        (
            "<input type=radio id=t0><input type=radio id=t1><div class=tabbed-labels>",
            "<label for=t{n}>{}</label>",
            "</div><div class=tabbed-content>",
            "<div><pre>{}()</pre></div>",
        ),
        (
            "<div class=tab-row>",
            "<button>{}</button>",
            "</div>",
            "<div hidden><pre>{}()</pre></div>",
        ),
        ("<input type=radio id=t{n}><label for=t{n}>{0}</label><div><pre>{0}()</pre></div>",),
    ],
    ids=["ARIA", "Bootstrap", "Docusaurus", "MkDocs", "buttons", "Sphinx"],
)
def test_each_tab_has_its_label(parts):
    html = "".join(each(part, ["Go", "Lua"]) if "{" in part else part for part in parts)
    html += "</div>" * (html.count("<div") - html.count("</div"))
    assert texts(f"<div>{html}</div>") == ["Go", "Go()", "Lua", "Lua()"]


def test_a_shadow_tree_is_read_as_a_browser_shows_it():
    html = """<tide-card><template shadowrootmode="open"><style>p {}</style><p>One</p>
        <slot name="b"><p>Unused</p></slot><slot></slot><slot name="c"><p>Four</p></slot></template>
        <p>Three</p><p slot="b">Two</p><p slot="z">No slot</p></tide-card>
        <template><p>Inert</p></template>"""
    assert texts(html) == ["One", "Two", "Three", "Four"]


def test_streamed_parts_take_the_place_of_what_showed_while_they_loaded():
    page = f"""<main><p>{ONE}</p><!--$?--><template id="B:0"></template>Wait<!--$--><p>a little</p>
        <!--/$--><p>longer.</p><!--/$--><p>The end.</p></main>{FOOTER}
        <div hidden id="S:1"><p>{TWO}</p><template id="P:2"></template></div>
        <div hidden id="S:2"><p>{THREE}</p></div>
        <script>$RS("S:2","P:2")</script><script>$RC("B:0","S:1")</script>"""
    assert lines(page) == [*LINES, "The end."]


def test_a_streamed_part_without_a_call_is_known_by_its_number():
    place = "<!--$?--><template id='B:3'></template><p>Wait.</p><!--/$-->"
    assert (
        lines(f"<p>{ONE}</p>{place}<p>{THREE}</p><div hidden id='S:3'><p>{TWO}</p></div>") == LINES
    )


def test_a_forum_that_is_drawn_by_a_script_is_read_from_its_fallback():
    posts = each("<div class='crawler-post' itemprop='comment'><p>{}</p></div>", LINES)
    page = f"<noscript><h1>Tide pools</h1><div class='crawler-post'>{STORY}</div>{posts}</noscript>"
    found = read(f"{page}<section id='main'></section><script></script>", url=f"{SITE}/t/pools/7")
    assert (found.junk, found.page.text.split("\n")) == ("", LINES * 2)


def test_an_article_inside_a_figure_is_kept():
    html = f"<figure><img src='/p'><div>{STORY * 2}</div><figcaption>Dawn</figcaption></figure>"
    found = blocks(html)
    assert [block.text for block in found if block.kind == "paragraph"] == LINES * 2
    assert [block.text for block in found if block.kind == "figure"] == ["Dawn"]


def json_ld(**fields):
    data = json.dumps({"@type": "NewsArticle", **fields}).replace("</", r"<\/")
    return f"<script type='application/ld+json'>{data}</script>"


def next_data(body):
    other = {"title": "Crabs", "content": "Crabs walk sideways. " * 50}
    props = {"post": {"title": "Tide pools", **body}, "more": [other]}
    data = json.dumps({"props": {"pageProps": props}}).replace("</", r"<\/")
    return f"<script id='__NEXT_DATA__' type='application/json'>{data}</script>"


@pytest.mark.parametrize(
    "data",
    [
        json_ld(articleBody="\n\n".join(LINES)),
        json_ld(articleBody=STORY),
        json_ld(mainEntity={"articleBody": STORY}),
        json_ld(recipeIngredient=[ONE], recipeInstructions=[{"@type": "Step", "text": TWO}, THREE]),
        next_data({"contentHtml": STORY}),
        next_data({"content": {"rendered": STORY}}),
        next_data({"markdown": f"**{ONE}**\n\n{TWO}\n\n{THREE}"}),
        next_data({"body": [{"_type": "block", "children": [{"text": one}]} for one in LINES]}),
    ],
    ids=range(8),
)
def test_a_body_that_stands_only_in_data_is_read(data):
    found = read(f"<div id='__next'></div>{FOOTER}{data}")
    assert (found.junk, found.page.text.split("\n")) == ("", LINES)


def test_a_body_in_data_replaces_the_teasers_around_an_empty_article():
    teasers = "<p>Elsewhere in this issue we visit the salt pans and meet their last owner.</p>" * 4
    assert lines(f"<main></main><div>{teasers}</div>{json_ld(articleBody=STORY)}") == LINES


def test_data_does_not_replace_a_body_that_is_shown_or_is_for_subscribers():
    assert lines(STORY + json_ld(articleBody=" ".join(LINES))) == LINES
    assert lines(ONE + json_ld(articleBody=STORY * 2, isAccessibleForFree=False)) == [ONE]

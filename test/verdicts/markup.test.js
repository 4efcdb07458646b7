import { test } from 'vitest';
import { different, expectVerdicts, same, unverified } from '../support/pairs.js';
import { reply } from '../support/server.js';

const xml = (body) => reply('application/xml', body);
const html = (body) => reply('text/html', body);
const both = (pair, type) => (name, a, b) => pair(name, type(a), type(b));

test('XML is compared as a tree of expanded names', () => {
  const [alike, unlike] = [both(same, xml), both(different, xml)];
  return expectVerdicts([
    alike('prefixes', '<p:r xmlns:p="urn:r"><p:c/></p:r>', '<r xmlns="urn:r"><c/></r>'),
    alike('a prefix in a value', '<r xmlns:p="urn:f">p:Server</r>', '<r xmlns:q="urn:f">q:Server</r>'),
    alike('CDATA and references', '<r>a<![CDATA[<b>]]></r>', '<r>&#97;&lt;b&gt;</r>'),
    alike('a comment inside text', '<r>one<!-- note -->two</r>', '<r>onetwo</r>'),
    alike('indentation', '<r><c/><d/></r>', '<r>\r\n\t<c/>\r\n\t<d/>\r\n</r>\n'),
    alike('padding on one line', '<r><c/><d/></r>', '<r> <c/> <d/> </r>'),
    unlike('the namespace of the root', '<r xmlns="urn:v1"/>', '<r xmlns="urn:v2"/>'),
    unlike('a child outside the namespace', '<r xmlns="urn:r"><c/></r>', '<p:r xmlns:p="urn:r"><c/></p:r>'),
    unlike('the namespace of an attribute', '<r xmlns:p="urn:p" p:k="1"/>', '<r xmlns:p="urn:p" k="1"/>'),
    unlike('what a prefix in a value stands for', '<r xmlns:p="urn:one" t="p:T"/>', '<r xmlns:p="urn:two" t="p:T"/>'),
    unlike('the order of unlike children', '<r><c/><d/></r>', '<r><d/><c/></r>'),
    unlike('where text stands among children', '<r>x<c/></r>', '<r><c/>x</r>'),
    unlike('a space between two words', '<p><b>red</b> <i>wine</i></p>', '<p><b>red</b><i>wine</i></p>'),
    unlike('spaces around a value', '<r>1</r>', '<r> 1 </r>'),
    unlike('space that is preserved', '<r xml:space="preserve">\n<c/></r>', '<r xml:space="preserve"><c/></r>'),
    unlike('the document type', '<!DOCTYPE r SYSTEM "one.dtd"><r/>', '<!DOCTYPE r SYSTEM "two.dtd"><r/>'),
    unlike('an entity', '<!DOCTYPE r [<!ENTITY e "1">]><r>&e;</r>', '<!DOCTYPE r [<!ENTITY e "2">]><r>&e;</r>'),
    unlike('a style sheet', '<?xml-stylesheet href="one"?><r/>', '<?xml-stylesheet href="two"?><r/>'),
    unlike('a root that is not closed', '<r><c/></r>', '<r><c/>'),
    unlike('a line before the declaration', '<?xml version="1.0"?><r/>', '\n<?xml version="1.0"?><r/>'),
  ]);
});

test('HTML is compared as the tree that a browser builds, with the white space that it shows', () => {
  const [alike, unlike] = [both(same, html), both(different, html)];
  const deep = (text) => '<div>'.repeat(50_000) + text;
  const data = (text) => `<script type="application/json">${text}</script>`;
  return expectVerdicts([
    alike('end tags left out', '<ul><li>x</li><li>y</li></ul>', '<ul>\n <li>x\n <li>y\n</ul>'),
    alike('an implied tbody', '<table><tr><td>1</table>', '<table><tbody><tr><td>1</td></tr></tbody></table>'),
    alike('classes and flags', '<input class="x y" required>', '<input required="required" class="y  x"/>'),
    alike('a run of spaces', '<p>x <b>y</b></p>', '<p>\n x\n <b> y</b>\n</p>'),
    alike('comments', '<p>x<!-- -->y</p>', '<p>xy</p>'),
    alike('JSON in a script', data('{"p":1,"q":2}'), data('{"q":2,"p":1}')),
    unlike('a space between inline elements', '<b>x</b> <b>y</b>', '<b>x</b><b>y</b>'),
    unlike('a space between images', '<img src=x> <img src=y>', '<img src=x><img src=y>'),
    unlike('spaces in pre', '<pre><code>x  y</code></pre>', '<pre><code>x y</code></pre>'),
    unlike('lines in a textarea', '<textarea>x\ny</textarea>', '<textarea>x y</textarea>'),
    unlike('a space that does not break', '<p>x&nbsp;y</p>', '<p>x y</p>'),
    unlike('text that is no longer escaped', '<p>&lt;b&gt;x</p>', '<p><b>x</p>'),
    unlike('a lost doctype', '<!doctype html><html><p>x', '<html><p>x'),
    unlike('rows with no table', '<tr><td>1</td><td>2</td></tr>', '<tr><td>12</td></tr>'),
    unlike('inside a template', '<template><p>x</p></template>', '<template><p>y</p></template>'),
    unlike('a script', '<script>go("x  y")</script>', '<script>go("x y")</script>'),
    unlike('a JSON string that lost its quotes', data('"x"'), data('x')),
    unlike('a tag that is left open', '<p><b>x</b>y</p>', '<p><b>xy</p>'),
    alike('a last line end after plain text', 'OK', 'OK\n'),
    unlike('the lines of a text with no tags', 'a,b\n1,2', 'a,b 1,2'),
    unlike('text after a less-than sign', 'if x<y then 1', 'if x<y then 2'),
    unlike('CDATA in XML that is sent as HTML', '<r><![CDATA[Ann]]></r>', '<r><![CDATA[Bob]]></r>'),
    unlike('PHP that was not run', '<p>x</p>', '<?php session_start(); ?><p>x</p>'),
    unlike('tags with odd names', '<node()>x</node()>', '<node()>y</node()>'),
    unverified('nesting past the limit', html(deep('x')), html(deep('y'))),
  ]);
});

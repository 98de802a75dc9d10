// What the ranks of a cluster send, beside the graph of the stages.
'use strict';

function amountText({value, exact}, noun) {
  if (value === null) return null;
  return `${exact ? '' : 'up to '}${counted(value, noun)}`;
}

function transferList(kernel, transfers) {
  const item = transfer => {
    const stage = kernel.stages.find(({name}) => name === transfer.array);
    const bytes = amountText(transfer.bytes, 'byte') ??
        `bytes that depend on ${transfer.bytes.depends_on ?? 'too large a size'}`;
    const times = transfer.iterate && amountText(transfer.times, 'time');
    return html(
        'li', stage && [stageLinks([stage]), ': '], `${transfer.text}. `,
        html('span.note', [bytes, times].filter(Boolean).join(', ')));
  };
  return transfers.length > 0 && html('ul.transfers', transfers.map(item));
}

function clusterDetails(kernel) {
  const {ranks, transfers, summary} = kernel.cluster;
  return [
    html('h2', `On ${counted(ranks, 'rank')}`), transferList(kernel, transfers),
    summary.map(sentence => html('p', sentence))
  ];
}
